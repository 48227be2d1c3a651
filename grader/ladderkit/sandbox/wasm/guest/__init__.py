"""What runs inside WebAssembly, on Python 3.14. The build copies it flat, beside the launcher."""
