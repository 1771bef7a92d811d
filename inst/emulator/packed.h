// Intrinsics on the bytes or the halves of a word. In a name, 2 or 4 is the number of parts, s or u
// is their sign, and a second s means that the result saturates.
#pragma once

namespace cudar_emulator {

template <class Part> int part(unsigned word, int i) {
  return (Part)(word >> 8 * sizeof(Part) * i);
}

template <class Part> int saturated(int x) {
  int count = 1 << 8 * sizeof(Part), lowest = Part(-1) < 0 ? -count / 2 : 0;
  return x < lowest ? lowest : x >= lowest + count ? lowest + count - 1 : x;
}

template <class Part, class F> unsigned by_part(F combine, unsigned x, unsigned y = 0) {
  unsigned word = 0, bits = 8 * sizeof(Part);
  for (int i = 0; i * bits < 32; i++)
    word |= (combine(part<Part>(x, i), part<Part>(y, i)) & ((1u << bits) - 1)) << i * bits;
  return word;
}

template <class Part> unsigned distance(unsigned x, unsigned y) {
  unsigned total = 0;
  for (int i = 0; i * sizeof(Part) < 4; i++)
    total += abs(part<Part>(x, i) - part<Part>(y, i));
  return total;
}

// The parts of x, times the bytes of y from `first` on.
template <class Part, class Byte> unsigned dot(unsigned x, unsigned y, unsigned total, int first) {
  for (int i = 0; i * sizeof(Part) < 4; i++)
    total += part<Part>(x, i) * part<Byte>(y, first + i);
  return total;
}

using s2 = short;
using u2 = unsigned short;
using s4 = signed char;
using u4 = unsigned char;

} // namespace cudar_emulator

// clang-format off
#define CUDAR_DOT(name, Part, first, T, X, Y, Byte) \
  template <class = void> T name(X x, Y y, T total) { \
    using namespace cudar_emulator; \
    return dot<Part, Byte>(bits_as<unsigned>(x), bits_as<unsigned>(y), total, first); \
  }
#define CUDAR_DOTS(name, parts, first, Signed, Unsigned) \
  CUDAR_DOT(name, s##parts, first, int, int, int, s4) \
  CUDAR_DOT(name, s##parts, first, int, Signed, char4, s4) \
  CUDAR_DOT(name, u##parts, first, unsigned, unsigned, unsigned, u4) \
  CUDAR_DOT(name, u##parts, first, unsigned, Unsigned, uchar4, u4)
CUDAR_DOTS(__dp4a, 4, 0, char4, uchar4)
CUDAR_DOTS(__dp2a_lo, 2, 0, short2, ushort2)
CUDAR_DOTS(__dp2a_hi, 2, 2, short2, ushort2)

#define CUDAR_PACKED(Part, result, ...) \
  cudar_emulator::by_part<cudar_emulator::Part>([](int x, int y) { return result; }, __VA_ARGS__)
#define CUDAR_SATURATED(Part, result, ...) \
  CUDAR_PACKED(Part, cudar_emulator::saturated<cudar_emulator::Part>(result), __VA_ARGS__)

#define __vabs2(...) CUDAR_PACKED(s2, ::abs(x), __VA_ARGS__)
#define __vabsss2(...) CUDAR_SATURATED(s2, ::abs(x), __VA_ARGS__)
#define __vneg2(...) CUDAR_PACKED(s2, -x, __VA_ARGS__)
#define __vnegss2(...) CUDAR_SATURATED(s2, -x, __VA_ARGS__)
#define __vadd2(...) CUDAR_PACKED(u2, x + y, __VA_ARGS__)
#define __vaddss2(...) CUDAR_SATURATED(s2, x + y, __VA_ARGS__)
#define __vaddus2(...) CUDAR_SATURATED(u2, x + y, __VA_ARGS__)
#define __vsub2(...) CUDAR_PACKED(u2, x - y, __VA_ARGS__)
#define __vsubss2(...) CUDAR_SATURATED(s2, x - y, __VA_ARGS__)
#define __vsubus2(...) CUDAR_SATURATED(u2, x - y, __VA_ARGS__)
#define __vhaddu2(...) CUDAR_PACKED(u2, (x + y) / 2, __VA_ARGS__)
#define __vavgu2(...) CUDAR_PACKED(u2, (x + y + 1) / 2, __VA_ARGS__)
#define __vavgs2(...) CUDAR_PACKED(s2, (x + y + (x + y >= 0)) >> 1, __VA_ARGS__)
#define __vabsdiffs2(...) CUDAR_PACKED(s2, ::abs(x - y), __VA_ARGS__)
#define __vabsdiffu2(...) CUDAR_PACKED(u2, ::abs(x - y), __VA_ARGS__)
#define __vmins2(...) CUDAR_PACKED(s2, x < y ? x : y, __VA_ARGS__)
#define __vminu2(...) CUDAR_PACKED(u2, x < y ? x : y, __VA_ARGS__)
#define __vmaxs2(...) CUDAR_PACKED(s2, x > y ? x : y, __VA_ARGS__)
#define __vmaxu2(...) CUDAR_PACKED(u2, x > y ? x : y, __VA_ARGS__)
#define __vseteq2(...) CUDAR_PACKED(u2, x == y, __VA_ARGS__)
#define __vsetne2(...) CUDAR_PACKED(u2, x != y, __VA_ARGS__)
#define __vsetlts2(...) CUDAR_PACKED(s2, x < y, __VA_ARGS__)
#define __vsetltu2(...) CUDAR_PACKED(u2, x < y, __VA_ARGS__)
#define __vsetles2(...) CUDAR_PACKED(s2, x <= y, __VA_ARGS__)
#define __vsetleu2(...) CUDAR_PACKED(u2, x <= y, __VA_ARGS__)
#define __vsetgts2(...) CUDAR_PACKED(s2, x > y, __VA_ARGS__)
#define __vsetgtu2(...) CUDAR_PACKED(u2, x > y, __VA_ARGS__)
#define __vsetges2(...) CUDAR_PACKED(s2, x >= y, __VA_ARGS__)
#define __vsetgeu2(...) CUDAR_PACKED(u2, x >= y, __VA_ARGS__)
#define __vcmpeq2(...) CUDAR_PACKED(u2, -(x == y), __VA_ARGS__)
#define __vcmpne2(...) CUDAR_PACKED(u2, -(x != y), __VA_ARGS__)
#define __vcmplts2(...) CUDAR_PACKED(s2, -(x < y), __VA_ARGS__)
#define __vcmpltu2(...) CUDAR_PACKED(u2, -(x < y), __VA_ARGS__)
#define __vcmples2(...) CUDAR_PACKED(s2, -(x <= y), __VA_ARGS__)
#define __vcmpleu2(...) CUDAR_PACKED(u2, -(x <= y), __VA_ARGS__)
#define __vcmpgts2(...) CUDAR_PACKED(s2, -(x > y), __VA_ARGS__)
#define __vcmpgtu2(...) CUDAR_PACKED(u2, -(x > y), __VA_ARGS__)
#define __vcmpges2(...) CUDAR_PACKED(s2, -(x >= y), __VA_ARGS__)
#define __vcmpgeu2(...) CUDAR_PACKED(u2, -(x >= y), __VA_ARGS__)
#define __vsads2 cudar_emulator::distance<cudar_emulator::s2>
#define __vsadu2 cudar_emulator::distance<cudar_emulator::u2>

#define __vabs4(...) CUDAR_PACKED(s4, ::abs(x), __VA_ARGS__)
#define __vabsss4(...) CUDAR_SATURATED(s4, ::abs(x), __VA_ARGS__)
#define __vneg4(...) CUDAR_PACKED(s4, -x, __VA_ARGS__)
#define __vnegss4(...) CUDAR_SATURATED(s4, -x, __VA_ARGS__)
#define __vadd4(...) CUDAR_PACKED(u4, x + y, __VA_ARGS__)
#define __vaddss4(...) CUDAR_SATURATED(s4, x + y, __VA_ARGS__)
#define __vaddus4(...) CUDAR_SATURATED(u4, x + y, __VA_ARGS__)
#define __vsub4(...) CUDAR_PACKED(u4, x - y, __VA_ARGS__)
#define __vsubss4(...) CUDAR_SATURATED(s4, x - y, __VA_ARGS__)
#define __vsubus4(...) CUDAR_SATURATED(u4, x - y, __VA_ARGS__)
#define __vhaddu4(...) CUDAR_PACKED(u4, (x + y) / 2, __VA_ARGS__)
#define __vavgu4(...) CUDAR_PACKED(u4, (x + y + 1) / 2, __VA_ARGS__)
#define __vavgs4(...) CUDAR_PACKED(s4, (x + y + (x + y >= 0)) >> 1, __VA_ARGS__)
#define __vabsdiffs4(...) CUDAR_PACKED(s4, ::abs(x - y), __VA_ARGS__)
#define __vabsdiffu4(...) CUDAR_PACKED(u4, ::abs(x - y), __VA_ARGS__)
#define __vmins4(...) CUDAR_PACKED(s4, x < y ? x : y, __VA_ARGS__)
#define __vminu4(...) CUDAR_PACKED(u4, x < y ? x : y, __VA_ARGS__)
#define __vmaxs4(...) CUDAR_PACKED(s4, x > y ? x : y, __VA_ARGS__)
#define __vmaxu4(...) CUDAR_PACKED(u4, x > y ? x : y, __VA_ARGS__)
#define __vseteq4(...) CUDAR_PACKED(u4, x == y, __VA_ARGS__)
#define __vsetne4(...) CUDAR_PACKED(u4, x != y, __VA_ARGS__)
#define __vsetlts4(...) CUDAR_PACKED(s4, x < y, __VA_ARGS__)
#define __vsetltu4(...) CUDAR_PACKED(u4, x < y, __VA_ARGS__)
#define __vsetles4(...) CUDAR_PACKED(s4, x <= y, __VA_ARGS__)
#define __vsetleu4(...) CUDAR_PACKED(u4, x <= y, __VA_ARGS__)
#define __vsetgts4(...) CUDAR_PACKED(s4, x > y, __VA_ARGS__)
#define __vsetgtu4(...) CUDAR_PACKED(u4, x > y, __VA_ARGS__)
#define __vsetges4(...) CUDAR_PACKED(s4, x >= y, __VA_ARGS__)
#define __vsetgeu4(...) CUDAR_PACKED(u4, x >= y, __VA_ARGS__)
#define __vcmpeq4(...) CUDAR_PACKED(u4, -(x == y), __VA_ARGS__)
#define __vcmpne4(...) CUDAR_PACKED(u4, -(x != y), __VA_ARGS__)
#define __vcmplts4(...) CUDAR_PACKED(s4, -(x < y), __VA_ARGS__)
#define __vcmpltu4(...) CUDAR_PACKED(u4, -(x < y), __VA_ARGS__)
#define __vcmples4(...) CUDAR_PACKED(s4, -(x <= y), __VA_ARGS__)
#define __vcmpleu4(...) CUDAR_PACKED(u4, -(x <= y), __VA_ARGS__)
#define __vcmpgts4(...) CUDAR_PACKED(s4, -(x > y), __VA_ARGS__)
#define __vcmpgtu4(...) CUDAR_PACKED(u4, -(x > y), __VA_ARGS__)
#define __vcmpges4(...) CUDAR_PACKED(s4, -(x >= y), __VA_ARGS__)
#define __vcmpgeu4(...) CUDAR_PACKED(u4, -(x >= y), __VA_ARGS__)
#define __vsads4 cudar_emulator::distance<cudar_emulator::s4>
#define __vsadu4 cudar_emulator::distance<cudar_emulator::u4>
// clang-format on
