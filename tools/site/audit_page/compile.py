"""Repack the standard library and the wheels as bytecode, without their tests.

This runs under Pyodide at build time, and saves each visitor the compiling.
"""

import marshal
import re
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

UNUSED = re.compile(r"/(tests|f2py|include|_examples)/|_tests\.|\.(pyi|pxd|a)$|/$")
# h5py may mark a name as ASCII and write UTF-8, and pyfive would then refuse any fit
# with a parameter such as σ. ASCII is part of UTF-8, so reading all as that is safe.
MENDS = {"pyfive/dataobjects.py": (b'"ascii" if link_name', b'"utf-8" if link_name')}


def repack(
    sources: list[Path], target: str, mends: dict[str, tuple[bytes, bytes]]
) -> None:
    """Pack the archives as one, and fail if any of the `mends` no longer applies."""
    unapplied = set(mends)
    with ZipFile(target, "w") as packed:
        for source in sources:
            with ZipFile(source) as archive:
                for name in archive.namelist():
                    if UNUSED.search(name) and "/licenses/" not in name:
                        continue
                    data = archive.read(name)
                    if name in mends and mends[name][0] in data:
                        data = data.replace(*mends[name])
                        unapplied.remove(name)
                    if name.endswith(".py"):
                        code = marshal.dumps(compile(data, name, "exec"))
                        # The header's 12 bytes describe a source file; there is none.
                        name, data = f"{name}c", MAGIC_NUMBER + bytes(12) + code
                    packed.writestr(ZipInfo(name), data, ZIP_DEFLATED)
    if unapplied:
        raise ValueError(f"The patch of {', '.join(unapplied)} no longer applies.")


if __name__ == "__main__":
    repack([Path("package/python_stdlib.zip")], "made/python_stdlib.zip", {})
    repack(sorted(Path("wheels").iterdir()), "made/wheels.zip", MENDS)
