#!/usr/bin/python3
"""Checks lifegen against a published constant: large Life soups settle to an ash density of about 0.0287.

It needs pandas and matplotlib, and writes the sweep to ash/ and its plot to ash-density.png.
"""
import argparse
import subprocess

import matplotlib.pyplot as plt
import pandas as pd

PUBLISHED = 0.0287

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--size", type=int, default=1024, help="the side of the torus")
parser.add_argument("--seeds", type=int, default=8, help="soups at each density")
parser.add_argument("--densities", default="0.075..0.75:0.025", help="as for --vary")
arguments = parser.parse_args()

subprocess.run(["lifegen", "sweep", "--vary", f"density={arguments.densities}", "--vary", f"seed=1..{arguments.seeds}",
                "--size", str(arguments.size), "--start", "20000", "-n", "0", "--out", "ash"], check=True)
results = pd.read_csv("ash/results.csv")
results["ash"] = results.final_population / arguments.size ** 2
means = results.groupby("density").ash.mean()
for density, ash in means.items():
    print(f"density {density}: ash {ash:.5f}")

figure, axes = plt.subplots(figsize=(7.2, 3.8), layout="constrained")
axes.axhline(PUBLISHED, color="#dd7a16", linestyle="--", linewidth=1, label=f"published, {PUBLISHED}")
axes.plot(results.density, results.ash, ".", color="#2f7fd6", alpha=0.3, markersize=5, label="one soup")
axes.plot(means, color="#2f7fd6", label=f"mean of {arguments.seeds}")
axes.set(xlabel="density of the soup", ylabel="density of the ash", ylim=(0, 0.032),
         title=f"Life on a {arguments.size}×{arguments.size} torus after 20,000 generations")
axes.spines[["top", "right"]].set_visible(False)
axes.legend(frameon=False, loc="lower center")
figure.savefig("ash-density.png", dpi=100)
