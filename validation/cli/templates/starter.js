// The line protocol in JavaScript. Replace the functions with calls to your library.
//
//     cauchit-ref certify --command "node adapter.js"

const offered = {
  "cauchy.cdf": (x, loc, scale) => Math.atan2(scale, loc - x) / Math.PI,
  "halfcauchy.sf": (x, scale) => (x < 0 ? 1 : Math.atan2(scale, x) / (Math.PI / 2)),
};

function answer(line) {
  const [name, dtype, ...args] = line.split(" ");
  if (!(name in offered) || dtype !== "float64") return "unsupported";
  try {
    return String(offered[name](...args.map(Number))); // reads back exactly
  } catch {
    return "error";
  }
}

let input = "";
process.stdin.on("data", (chunk) => (input += chunk));
process.stdin.on("end", () => {
  const lines = input.split("\n").filter(Boolean);
  // The first run has no input.
  const greeting = ["language js", `offers ${Object.keys(offered).join(" ")}`];
  console.log((lines.length > 0 ? lines.map(answer) : greeting).join("\n"));
});
