// Has the compiler describe types, as a row of numbers that R/code-layout-probe.R reads. C++ cannot
// list a type's members, but it can say whether a word is one. So R offers all the likely words.

struct __half;
struct __nv_bfloat16;

namespace cudar_layout {

typedef long long number;

// In the order of `layout_readers`.
enum kind { OPAQUE, SCALAR, ENUM, ARRAY, POINTER, RECORD };
constexpr number END = -1, MARK = 0x74756f79616c6375;
// A list may lead to its own type.
constexpr int MOST_POINTERS = 2;

template <int Size> struct row {
  number count = 0, numbers[Size] = {};
  __device__ constexpr void put(number x) {
    if (count < Size)
      numbers[count] = x;
    count++;
  }
};

// clang-format off
template <int...> struct words {};
template <class...> struct valid { typedef void type; };
template <class T> struct plain { typedef T type; enum { is_const = 0 }; };
template <class T> struct plain<const T> : plain<T> { enum { is_const = 1 }; };
template <class T> struct plain<volatile T> : plain<T> {};
template <class T> struct plain<const volatile T> : plain<const T> {};
template <class T> struct plain<T *__restrict__> : plain<T *> {};
template <class T> struct array { enum { length = 0 }; };
template <class T, int N> struct array<T[N]> { typedef T of; enum { length = N }; };
template <class T> struct pointer { enum { is = 0 }; };
template <class T> struct pointer<T *> { typedef T to; enum { is = 1 }; };
template <class T, class = void> struct complete { enum { is = 0 }; };
template <class T> struct complete<T, typename valid<char[sizeof(T)], T[1]>::type> { enum { is = 1 }; };
template <class T> struct lvalue { enum { is = 0 }; };
template <class T> struct lvalue<T &> { enum { is = 1 }; };
template <class T, class = void> struct data_member { enum { is = 0 }; };
template <class M, class T> struct data_member<M T::*, typename valid<M[1]>::type> { enum { is = 1 }; };

// In the order of `probed_scalars`.
template <class T> struct scalar { enum { code = 0 }; };
#define CUDAR_SCALAR(T, n) template <> struct scalar<T> { enum { code = n }; };
CUDAR_SCALAR(double, 1) CUDAR_SCALAR(float, 2) CUDAR_SCALAR(bool, 3) CUDAR_SCALAR(char, 4)
CUDAR_SCALAR(signed char, 5) CUDAR_SCALAR(unsigned char, 6) CUDAR_SCALAR(short, 7)
CUDAR_SCALAR(unsigned short, 8) CUDAR_SCALAR(int, 9) CUDAR_SCALAR(unsigned, 10)
CUDAR_SCALAR(long, 11) CUDAR_SCALAR(unsigned long, 12) CUDAR_SCALAR(long long, 13)
CUDAR_SCALAR(unsigned long long, 14) CUDAR_SCALAR(__half, 15) CUDAR_SCALAR(__nv_bfloat16, 16)

#if defined(__CUDACC_RTC__) && !defined(__CUDAR_EMULATOR__)
#define CUDAR_OFFSET(T, word) __INTADDR__(&((T *)0)->word)
#else
#define CUDAR_OFFSET(T, word) __builtin_offsetof(T, word)
#endif

// A member with no address is a bit-field or a reference.
template <int Word, class T, class = void> struct member { enum { is = 0 }; };
template <int Word, class T, class = void> struct addressed { enum { is = 0, is_data = 0 }; };
template <int Word, class T, class = void> struct enumerator { enum { is = 0 }; };

#define CUDAR_MEMBER(n, word) \
  template <class cudar_T> \
  struct member<n, cudar_T, typename valid<decltype((((cudar_T *)0)->word))>::type> { \
    enum { is = lvalue<decltype((((cudar_T *)0)->word))>::is }; \
    typedef decltype(((cudar_T *)0)->word) type; \
    template <class cudar_U> static __device__ constexpr number offset() { \
      return CUDAR_OFFSET(cudar_U, word); \
    } \
  }; \
  template <class cudar_T> \
  struct addressed<n, cudar_T, typename valid<decltype(&cudar_T::word)>::type> { \
    enum { is = 1, is_data = data_member<decltype(&cudar_T::word)>::is }; \
  };
#define CUDAR_ENUMERATOR(n, word) \
  template <class cudar_T> \
  struct enumerator<n, cudar_T, typename valid<decltype(cudar_T::word)>::type> { \
    enum { is = 1 }; \
    static __device__ constexpr number value() { return (number)cudar_T::word; } \
  };
// clang-format on

template <class Members, class Enumerators> struct describer;

template <int... M, int... E> struct describer<words<M...>, words<E...>> {
  template <int Word, class T, int Pointers, class Row>
  static __device__ constexpr int put_member(Row &out) {
    if constexpr (addressed<Word, T>::is_data) {
      out.put(Word);
      out.put(member<Word, T>::template offset<T>());
      put<typename member<Word, T>::type, Pointers>(out);
    }
    return 0;
  }

  template <int Word, class T, class Row> static __device__ constexpr int put_enumerator(Row &out) {
    if constexpr (enumerator<Word, T>::is) {
      out.put(Word);
      out.put(enumerator<Word, T>::value());
    }
    return 0;
  }

  // Whether public members with addresses can be all that it has.
  template <class T> static __device__ constexpr bool is_record() {
    if constexpr (__is_class(T)) {
      bool is_odd[] = {(member<M, T>::is && !addressed<M, T>::is)...};
      for (bool each : is_odd)
        if (each)
          return false;
      return __is_aggregate(T) || __is_standard_layout(T);
    }
    return false;
  }

  template <class T, int Pointers, class Row> static __device__ constexpr void put_whole(Row &out) {
    out.put(__is_enum(T) ? ENUM : is_record<T>() ? RECORD : OPAQUE);
    out.put(sizeof(T));
    out.put(alignof(T));
    if constexpr (__is_enum(T)) {
      put<__underlying_type(T), 0>(out);
      int each[] = {0, put_enumerator<E, T>(out)...};
      out.put(END + each[0]);
    } else if constexpr (is_record<T>()) {
      int each[] = {put_member<M, T, Pointers>(out)...};
      out.put(END + each[0]);
    }
  }

  template <class Given, int Pointers, class Row> static __device__ constexpr int put(Row &out) {
    typedef typename plain<Given>::type T;
    if constexpr (scalar<T>::code > 0) {
      out.put(SCALAR);
      out.put(scalar<T>::code);
    } else if constexpr (array<T>::length > 0) {
      out.put(ARRAY);
      out.put(array<T>::length);
      put<typename array<T>::of, Pointers>(out);
    } else if constexpr (pointer<T>::is) {
      typedef typename pointer<T>::to To;
      out.put(POINTER);
      out.put(plain<To>::is_const);
      if constexpr (Pointers < MOST_POINTERS || !__is_class(To))
        put<To, Pointers + 1>(out);
      else
        put<void, 0>(out);
    } else if constexpr (complete<T>::is) {
      put_whole<T, Pointers>(out);
    } else {
      out.put(OPAQUE);
      out.put(0);
      out.put(1);
    }
    return 0;
  }

  template <int Size, class... T> static __device__ constexpr row<Size> fill() {
    row<Size> out;
    out.put(MARK);
    int each[] = {put<T, 0>(out)...};
    out.put(END + each[0]);
    return out;
  }

  template <class... T> static __device__ constexpr auto describe() {
    constexpr int size = (int)fill<1, T...>().count;
    return fill<size, T...>();
  }
};

} // namespace cudar_layout
