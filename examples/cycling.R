# A fuzzy-set analysis of 30 invented towns, from raw figures to the configuration chart.

library(ccubes)

towns <- cc_read_csv(system.file("extdata", "cycling.csv", package = "ccubes"))
anchors <- list(
  lanes = c(10, 25, 40), density = c(1500, 3000, 4500), hills = c(1, 4, 7), students = c(4, 12, 20),
  transit = c(8, 20, 32), parking = c(0.5, 2, 3.5), cycling = c(4, 12, 20)
)

table <- cc_truth_table(towns, "cycling", incl.cut = 0.85, pri.cut = 0.7, calibrate = anchors)
print(table)
print(cc_necessity(table, incl.cut = 0.9, ron.cut = 0.6))

solution <- cc_intermediate(table, "lanes, density, ~hills, students, transit, parking")
print(solution)

axes <- list(incl.cut = seq(0.75, 0.95, 0.05), "lanes:crossover" = seq(19, 31, 3))
sweep <- cc_sweep(towns, "cycling", axes = axes, pri.cut = 0.7, calibrate = anchors)
print(summary(sweep))

pdf("cycling.pdf")
plot(solution)
plot(solution, "xy")
plot(cc_part(solution, "parsimonious"), "primes")
plot(sweep)
invisible(dev.off())
