"""Checks that every locked dependency has a wheel for each system and Python that the README names. It needs uv."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LIMITS = runpy.run_path(str(ROOT / "agent.py"))
LINUX = "manylinux_{}_{}".format(*LIMITS["OLDEST_GLIBC"])
PLATFORMS = (f"x86_64-{LINUX}", f"aarch64-{LINUX}", "aarch64-apple-darwin", "x86_64-pc-windows-msvc")

failed = False
for platform in PLATFORMS:
    for minor in range(LIMITS["OLDEST_PYTHON"][1], LIMITS["NEWEST_PYTHON"][1] + 1):
        command = ["uv", "pip", "compile", "--quiet", "pyproject.toml", "--constraint", "requirements.lock"]
        command += ["--only-binary", ":all:", "--python-platform", platform, "--python-version", f"3.{minor}"]
        environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": f"{LIMITS['OLDEST_MACOS']}.0"}
        result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
        print(f"{platform}, Python 3.{minor}: {result.stderr.strip() if result.returncode else 'all there'}")
        failed |= bool(result.returncode)
sys.exit(failed)
