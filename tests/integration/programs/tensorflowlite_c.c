// Usage: program MODEL INPUT. Prints every number of every output.
#include <stdio.h>
#include <tensorflow/lite/c/c_api.h>

int main(int count, char** arguments) {
  TfLiteInterpreter* model = TfLiteInterpreterCreate(TfLiteModelCreateFromFile(arguments[1]), NULL);
  if (TfLiteInterpreterAllocateTensors(model) != kTfLiteOk) return 1;
  TfLiteTensor* input = TfLiteInterpreterGetInputTensor(model, 0);
  if (!fread(TfLiteTensorData(input), TfLiteTensorByteSize(input), 1, fopen(arguments[2], "rb"))) return 2;
  if (TfLiteInterpreterInvoke(model) != kTfLiteOk) return 3;
  for (int number = 0; number < TfLiteInterpreterGetOutputTensorCount(model); ++number) {
    const TfLiteTensor* output = TfLiteInterpreterGetOutputTensor(model, number);
    for (size_t i = 0; i < TfLiteTensorByteSize(output) / sizeof(float); ++i)
      printf("%.9g\n", ((float*)TfLiteTensorData(output))[i]);
  }
}
