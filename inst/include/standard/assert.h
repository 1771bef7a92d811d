// Device code has assert() built in, which heeds NDEBUG only as an option to the compiler.
#ifdef NDEBUG
#undef assert
#define assert(...) ((void)0)
#endif
