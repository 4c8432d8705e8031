"""Which vector instructions the kernels may use."""

from numba import config
from numba.core.codegen import get_host_cpu_features


def _path() -> str:
    # What Numba compiles for, not what the CPU has: LLVM aborts on an instruction outside it.
    target = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
    features = target.split(",")
    return "avx512" if "+avx512f" in features else "avx2" if "+avx2" in features else "portable"


PATH = _path()
VECTOR_BITS = 512 if PATH == "avx512" else 256
