#include "tensorflow/core/public/session.h"

tensorflow::Session* tensorflow::NewSession(const SessionOptions& options) {
  return options.target.empty() ? new Session : nullptr;
}
