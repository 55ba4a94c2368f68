#!/bin/sh
# The Python with PyIceberg that PyIcebergIT runs. WEIR_TEST_PYTHON names another.
set -eu
[ -x /opt/weir-pyiceberg/bin/python ] ||
  micromamba create -y -q -p /opt/weir-pyiceberg -c conda-forge 'pyiceberg=0.11' pyarrow sqlalchemy
