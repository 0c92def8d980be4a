#pragma once

#if defined(__SSE__)
#include <xmmintrin.h>
#endif

namespace phenoproof {

/// Treats denormal floats as zero on this thread while it lives. Decayed weights end up denormal, and x86
/// processors compute with those many times slower.
class FlushDenormals {
 public:
#if defined(__SSE__)
  FlushDenormals() : saved_(_mm_getcsr()) { _mm_setcsr(saved_ | kFlushToZero | kDenormalsAreZero); }
  ~FlushDenormals() { _mm_setcsr(saved_); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
  static constexpr unsigned kFlushToZero = 0x8000;
  static constexpr unsigned kDenormalsAreZero = 0x40;
  unsigned saved_;
#endif
};

}  // namespace phenoproof
