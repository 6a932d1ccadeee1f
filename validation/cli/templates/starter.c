/* The line protocol in C. Replace the two functions with calls to your library.
 *
 *     cc -O2 adapter.c -o adapter -lm
 *     cauchit-ref certify --command ./adapter
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double pi = 3.14159265358979323846;

static double cauchy_cdf(double x, double loc, double scale) {
    return atan2(scale, loc - x) / pi;
}

static double halfcauchy_sf(double x, double scale) {
    return x < 0 ? 1 : atan2(scale, x) / (pi / 2);
}

int main(void) {
    char line[512], name[64] = "", dtype[16];
    int is_first_run = 1; /* which has no input */

    while (fgets(line, sizeof line, stdin)) {
        double a[8] = {0}; /* the arguments that `cauchit-ref list` shows */
        int start = 0;
        sscanf(line, "%63s %15s%n", name, dtype, &start);
        char *rest = line + start;
        for (size_t i = 0; i < sizeof a / sizeof a[0]; i++)
            a[i] = strtod(rest, &rest);
        is_first_run = 0;

        /* A result for float32 is rounded to float32 when it is read. */
        if (strcmp(name, "cauchy.cdf") == 0)
            printf("%.17g\n", cauchy_cdf(a[0], a[1], a[2]));
        else if (strcmp(name, "halfcauchy.sf") == 0)
            printf("%.17g\n", halfcauchy_sf(a[0], a[1]));
        else
            puts("unsupported");
    }
    if (is_first_run)
        puts("language c");
    return 0;
}
