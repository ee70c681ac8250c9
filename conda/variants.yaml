# The R that the package is for, and the oldest system that it runs on.
r_base: ["4.5"]
c_stdlib:
  - if: linux
    then: sysroot
    else: macosx_deployment_target
c_stdlib_version:
  - if: linux
    then: "2.17"
    else: "11.0"
