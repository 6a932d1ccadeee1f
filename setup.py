from setuptools import find_packages, setup

setup(
    packages=[
        *find_packages(include=["cauchit_ref*"]),
        *(f"cauchit_ref.{name}" for name in find_packages(include=["validation*"])),
    ],
    package_dir={"cauchit_ref": "cauchit_ref", "cauchit_ref.validation": "validation"},
)
