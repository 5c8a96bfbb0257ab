extern "C" const char* TF_Version();
