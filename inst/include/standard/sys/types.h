// The short names that Linux gives to integer types.
#pragma once

typedef unsigned char u_char;
typedef unsigned short ushort, u_short;
typedef unsigned uint, u_int;
typedef unsigned long ulong, u_long;
typedef long ssize_t;
