// Device code has these functions built in. This file lets a source that includes it compile.
#pragma once
