// Boost.Math's Cauchy distribution behind a C interface, for `certify --library`.
#include <boost/math/distributions/cauchy.hpp>

// Where Boost refuses an argument, or a result overflows, give NaN or infinity and do not throw.
using namespace boost::math::policies;
using Policy = policy<domain_error<ignore_error>, overflow_error<ignore_error>>;
using Cauchy = boost::math::cauchy_distribution<double, Policy>;

extern "C" double boost_pdf(double x, double loc, double scale) {
    return pdf(Cauchy(loc, scale), x);
}

extern "C" double boost_cdf(double x, double loc, double scale) {
    return cdf(Cauchy(loc, scale), x);
}

extern "C" double boost_ppf(double p, double loc, double scale) {
    return quantile(Cauchy(loc, scale), p);
}
