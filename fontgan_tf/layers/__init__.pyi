from .adain import AdaIN as AdaIN
from .normalisation import InstanceNorm as InstanceNorm
from .patch_critic import PatchCritic as PatchCritic
from .spectral_norm import SpectralNorm as SpectralNorm
from .unit_norm import UnitConv as UnitConv
from .unit_norm import UnitDense as UnitDense
