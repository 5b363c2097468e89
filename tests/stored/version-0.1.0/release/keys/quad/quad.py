"""Numerical integration."""

import numpy as np
