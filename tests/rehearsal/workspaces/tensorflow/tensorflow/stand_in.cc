#include "tensorflow/stand_in.h"

#include <set>

static std::set<std::string>& Kernels() {
  static std::set<std::string> kernels;
  return kernels;
}

bool RegisterKernel(const std::string& op, const std::string& device) {
  return Kernels().insert(op + "/" + device).second;
}

static bool registered = RegisterKernel("MatMul", "CPU");

extern "C" int has_kernel(const char* name) { return Kernels().count(name); }

namespace tensorflow {
std::string Describe(const std::string& op) { return op; }
}  // namespace tensorflow

extern "C" int cxx11_abi() { return _GLIBCXX_USE_CXX11_ABI; }

extern "C" void matmul(const float* a, const float* b, float* out, int rows, int inner, int cols) {
  for (int i = 0; i < rows * cols; ++i)
    for (int k = 0; k < inner; ++k) out[i] += a[i / cols * inner + k] * b[k * cols + i % cols];
}

extern "C" const char* TF_Version() { return "@VERSION@"; }
