#include <string>

namespace tensorflow {

struct SessionOptions {
  std::string target;
};

struct Session {
  virtual ~Session() {}
};

Session* NewSession(const SessionOptions& options);

}  // namespace tensorflow
