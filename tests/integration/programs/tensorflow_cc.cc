// Usage: program SAVED-MODEL. Prints its y for three values of x.
#include <tensorflow/cc/saved_model/loader.h>

#include <iostream>

int main(int, char** arguments) {
  tensorflow::SavedModelBundle model;
  TF_CHECK_OK(tensorflow::LoadSavedModel({}, {}, arguments[1], {"serve"}, &model));
  tensorflow::Tensor x(tensorflow::DT_FLOAT, {3, 1});
  x.matrix<float>().setValues({{0}, {3}, {-10}});
  std::vector<tensorflow::Tensor> y;
  TF_CHECK_OK(model.session->Run({{"x:0", x}}, {"y:0"}, {}, &y));
  for (int i = 0; i < 3; ++i) std::cout << y[0].flat<float>()(i) << "\n";
}
