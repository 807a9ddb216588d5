# The ONNX project's library, for readers/models/onnx/.
