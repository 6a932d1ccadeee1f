#include <math.h>
#include <stdio.h>
#include <stdlib.h>

double tail(int lower, double scale, double x, int logarithm, double loc) {
    double p = atan2(scale, lower ? loc - x : x - loc) / M_PI;
    return logarithm ? log(p) : p;
}

float difference(float x, float loc, float scale) { return x - loc * scale; }

double dies(double x) {
    puts("not for the harness to read"), fflush(stdout);
    return x == 0.5 ? *(volatile double *)8 : x;
}

/* Each makes a number of its eight arguments, one digit from each. Its name gives their types. */
#define DIGITS(name, real, A, B, C, D, E, F, G, H) \
    real name(A a, B b, C c, D d, E e, F f, G g, H h) { \
        return ((((((a * 8 + b) * 8 + c) * 8 + d) * 8 + e) * 8 + f) * 8 + g) * 8 + h; \
    }
#define ORDERS(real) \
    DIGITS(real##_rrrriiii, real, real, real, real, real, int, int, int, int) \
    DIGITS(real##_iiiirrrr, real, int, int, int, int, real, real, real, real) \
    DIGITS(real##_riririri, real, real, int, real, int, real, int, real, int) \
    DIGITS(real##_iriririr, real, int, real, int, real, int, real, int, real)
ORDERS(double)
ORDERS(float)
