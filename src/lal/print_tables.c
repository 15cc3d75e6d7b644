/* Run by the build: writes the models' tables to a file, as the numbers of an initialiser. */
#include "core/models.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    static union {
        model_tables tables;
        double numbers[sizeof(model_tables) / sizeof(double)];
    } all;
    static double scratch[model_scratch_doubles];
    prt_build_model_tables(&all.tables, scratch);
    FILE *file = argc == 2 ? fopen(argv[1], "w") : NULL;
    for (size_t i = 0; file && i < sizeof all / sizeof(double); i++)
        (void)fprintf(file, "%a,\n", all.numbers[i]);
    return file && fclose(file) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
