// Device code has printf() built in, and nothing else of this header.
#pragma once
