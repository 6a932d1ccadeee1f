"""The cauchit link of statsmodels."""

from statsmodels.genmod.families.links import Cauchy

cauchit_link = Cauchy()
cauchit_inverse = cauchit_link.inverse
cauchit_inverse_deriv = cauchit_link.inverse_deriv
cauchit_inverse_deriv2 = cauchit_link.inverse_deriv2
cauchit_deriv = cauchit_link.deriv
cauchit_deriv2 = cauchit_link.deriv2
