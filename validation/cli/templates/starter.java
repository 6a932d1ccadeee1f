// The line protocol in Java. Replace the functions with calls to your library.
//
//     javac -cp library.jar Adapter.java
//     cauchit-ref certify --command "java -cp library.jar:. Adapter"

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToDoubleFunction;

final class Adapter {
    // Each gets the arguments that `cauchit-ref list` shows, such as x, loc and scale.
    static final Map<String, ToDoubleFunction<double[]>> OFFERED = new HashMap<>();

    static {
        OFFERED.put("cauchy.cdf", a -> Math.atan2(a[2], a[1] - a[0]) / Math.PI);
        OFFERED.put("halfcauchy.sf", a -> Math.atan2(a[1], Math.max(a[0], 0)) / (Math.PI / 2));
    }

    static String answer(String line) {
        String[] words = line.split(" ");
        if (!OFFERED.containsKey(words[0]) || !words[1].equals("float64")) {
            return "unsupported";
        }
        double[] args = Arrays.stream(words).skip(2).mapToDouble(Double::parseDouble).toArray();
        try {
            return Double.toString(OFFERED.get(words[0]).applyAsDouble(args)); // reads back exactly
        } catch (RuntimeException exception) {
            return "error";
        }
    }

    public static void main(String[] unused) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        PrintWriter output = new PrintWriter(System.out);
        String line = input.readLine();
        if (line == null) { // the first run, which has no input
            output.println("language java");
            output.println("offers " + String.join(" ", OFFERED.keySet()));
        }
        for (; line != null; line = input.readLine()) {
            output.println(answer(line));
        }
        output.flush();
    }
}
