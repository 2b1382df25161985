"""The 8-bit encoder for processors with AVX2 alone, on which ONNX Runtime's products are slow."""
