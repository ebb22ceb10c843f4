"""The web's runtime: CPython, cffi and our C as one WebAssembly library, and the modules that it runs."""
