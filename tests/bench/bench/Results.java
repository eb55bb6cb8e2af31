package bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What a race measured, and its tables. Ratios are to the first contestant. */
final class Results {
    private final List<Contestant> contestants;
    private final List<Workload> workloads;
    private final Map<List<Object>, List<Run>> runs = new HashMap<>();
    private final Map<String, Map<Contestant, Long>> stored = new LinkedHashMap<>();

    record Run(double seconds, double processorSeconds, double peakMegabytes) {
        /** A peer that fails is out of that row, and the race goes on. */
        static final Run FAILED = new Run(Double.NaN, Double.NaN, 0);
    }

    Results(List<Contestant> contestants, List<Workload> workloads) {
        this.contestants = contestants;
        this.workloads = workloads;
    }

    List<Contestant> contestants() {
        return contestants;
    }

    List<Workload> workloads() {
        return workloads;
    }

    void add(Contestant contestant, Workload workload, Run run) {
        runs.computeIfAbsent(List.of(contestant, workload), _ -> new ArrayList<>())
                .add(run);
    }

    void addStored(Contestant contestant, String what, long bytes) {
        stored.computeIfAbsent(what, _ -> new HashMap<>()).put(contestant, bytes);
    }

    double seconds(Contestant contestant, Workload workload) {
        return median(sorted(contestant, workload, Run::seconds));
    }

    /** Round by round, since a machine's speed drifts. */
    private double ratio(Contestant contestant, Workload workload) {
        var own = runs.get(List.of(contestant, workload));
        var first = runs.get(List.of(contestants.getFirst(), workload));
        return median(IntStream.range(0, own.size())
                .mapToDouble(
                        round -> own.get(round).seconds() / first.get(round).seconds())
                .toArray());
    }

    void print() {
        table("seconds, ± half the range", (contestant, workload) -> {
            var all = sorted(contestant, workload, Run::seconds);
            return "%.2f ±%.2f".formatted(median(all), (all[all.length - 1] - all[0]) / 2);
        });
        table(
                "times as long as " + contestants.getFirst().name(),
                (contestant, workload) -> "%.2f".formatted(ratio(contestant, workload)));
        table(
                "the daemon's processor seconds",
                (contestant, workload) ->
                        "%.2f".formatted(median(sorted(contestant, workload, Run::processorSeconds))));
        heading("memory and disk");
        row(
                "peak resident MB",
                contestant -> "%.0f"
                        .formatted(workloads.stream()
                                .flatMapToDouble(
                                        workload -> Arrays.stream(sorted(contestant, workload, Run::peakMegabytes)))
                                .max()
                                .orElseThrow()));
        stored.forEach(
                (what, bytes) -> row("bytes stored for " + what, contestant -> "%,d".formatted(bytes.get(contestant))));
    }

    private void table(String title, BiFunction<Contestant, Workload, String> cell) {
        heading(title);
        workloads.forEach(workload -> row(
                workload.name(),
                contestant ->
                        Double.isNaN(seconds(contestant, workload)) ? "fails" : cell.apply(contestant, workload)));
    }

    private void heading(String title) {
        System.out.println();
        row(title, Contestant::name);
        row("---", _ -> "---");
    }

    private void row(String title, Function<Contestant, String> cell) {
        System.out.println(
                contestants.stream().map(cell).collect(Collectors.joining(" | ", "| " + title + " | ", " |")));
    }

    private double[] sorted(Contestant contestant, Workload workload, ToDoubleFunction<Run> figure) {
        return runs.get(List.of(contestant, workload)).stream()
                .mapToDouble(figure)
                .sorted()
                .toArray();
    }

    static double median(double[] figures) {
        return Arrays.stream(figures).sorted().toArray()[figures.length / 2];
    }
}
