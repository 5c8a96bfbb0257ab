load("@local_config_cuda//:settings.bzl", "SETTINGS")
load("//build_deps:compile.bzl", "CUDA_RUNTIME")
load("//build_deps:cudnn.bzl", "CUDNN_TARGETS")
load("//build_deps:numpy.bzl", "NUMPY_TARGET")
load("//build_deps:release.bzl", "RELEASE", "VERSION")

package(default_visibility = ["//visibility:public"])

exports_files(["stand_in.h"])

WITH_CUDA = SETTINGS["TF_NEED_CUDA"] == "1"

CUDA_OBJECTS = ["//tensorflow/core/kernels:fill_functor_gpu"] + CUDNN_TARGETS + (
    ["//tensorflow/compiler/xla/stream_executor/cuda:cuda_graph"] if RELEASE == [2, 12] else []
)

config_setting(
    name = "no_nccl",
    define_values = {"no_nccl_support": "true"},
)

cc_binary(
    name = "libtensorflow_framework.so.2",
    srcs = [
        "stand_in.cc",
        "stand_in.h",
    ] + (CUDA_OBJECTS if WITH_CUDA else []),
    linkopts = (CUDA_RUNTIME if WITH_CUDA else []) + ["-Wl,-soname,libtensorflow_framework.so.2"],
    linkshared = True,
    deps = [
        "//tensorflow/compiler/tf2tensorrt:tensorrt_stub",
        "//tensorflow/compiler/tf2tensorrt:trt_conversion",
        NUMPY_TARGET,
    ] + (["@grpc"] if VERSION in ["1.15.4", "2.0.0"] else []) + select(
        {":no_nccl": []},
        no_match_error = "NCCL does not support Tegra",
    ),
)

# A tool that runs during the build and is linked to the driver, and a bare `python`.
genrule(
    name = "tools_run",
    srcs = ["@dependency//file"] + (["@cudnn_frontend//:README"] if VERSION == "1.15.5" else []),
    outs = ["tools_ran"],
    cmd = "echo 'int main() {}' | gcc -xc - -o $@ -Wl,--no-as-needed " +
          ("-L/usr/local/cuda/lib64/stubs -lcuda" if WITH_CUDA else "") +
          " && env -i $@ && env -i /usr/bin/env python -V",
)

filegroup(
    name = "python_files",
    srcs = glob(["**/*.py"]) + [
        "//tensorflow/compiler/tf2tensorrt:_pywrap_py_utils.py",
        "//tensorflow/python:python_files",
    ],
)

# As upstream names them. Before 2.12 the wheel holds neither the library nor all of these headers.
cc_binary(
    name = "libtensorflow_cc.so.2",
    srcs = [
        "core/public/session.h",
        "session.cc",
    ],
    linkopts = ["-Wl,-soname,libtensorflow_cc.so.2"],
    linkshared = True,
)

genrule(
    name = "libtensorflow_cc.so_sym",
    srcs = ["libtensorflow_cc.so.2"],
    outs = ["libtensorflow_cc.so"],
    cmd = "ln -s libtensorflow_cc.so.2 $@",
)

genrule(
    name = "install_headers",
    srcs = [
        "c/c_api.h",
        "core/public/session.h",
    ],
    outs = ["include"],
    cmd = "mkdir $@ && cp --parents $(SRCS) $@",
)
