// Device code has malloc(), free() and abs() built in.
#pragma once

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#ifndef RAND_MAX
#define RAND_MAX 2147483647
#endif
