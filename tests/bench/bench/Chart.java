package bench;

import java.util.Locale;

/** Draws the results as SVG: a panel of bars for each workload, each on a scale of its own. */
final class Chart {
    private static final int COLUMNS = 3;
    private static final int PANEL_WIDTH = 300;
    private static final int LABEL_WIDTH = 105;
    private static final int BAR_WIDTH = 145;
    private static final int LINE = 17;

    private Chart() {}

    static String draw(Results results) {
        var contestants = results.contestants().stream()
                .filter(one -> !one.equals(Contestant.PLAIN))
                .toList();
        int panelHeight = (contestants.size() + 2) * LINE;
        var workloads = results.workloads();
        var svg = new StringBuilder("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">
                <rect width="100%%" height="100%%" fill="white"/>
                <text x="10" y="20">Seconds; shorter is faster.</text>
                """.formatted(
                        COLUMNS * PANEL_WIDTH + 10, Math.ceilDiv(workloads.size(), COLUMNS) * panelHeight + 2 * LINE));
        for (int i = 0; i < workloads.size(); i++) {
            var workload = workloads.get(i);
            int x = 10 + i % COLUMNS * PANEL_WIDTH;
            int y = 3 * LINE + i / COLUMNS * panelHeight;
            svg.append("<text x=\"%d\" y=\"%d\" font-weight=\"bold\">%s</text>\n"
                    .formatted(x, y, workload.name().replace("`", "")));
            double longest = contestants.stream()
                    .mapToDouble(one -> results.seconds(one, workload))
                    .filter(Double::isFinite)
                    .max()
                    .orElseThrow();
            for (var contestant : contestants) {
                y += LINE;
                double seconds = results.seconds(contestant, workload);
                long width = Math.max(1, Math.round(BAR_WIDTH * seconds / longest));
                var colour = contestant.equals(Contestant.NATIVE)
                        ? "#0b5cad"
                        : contestant.equals(Contestant.JNR) ? "#7fb0e0" : "#b0b0b0";
                svg.append(String.format(
                        Locale.ROOT,
                        "<text x=\"%d\" y=\"%d\">%s</text><rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"12\" fill=\"%s\"/><text x=\"%d\" y=\"%d\">%s</text>\n",
                        x,
                        y,
                        contestant.name(),
                        x + LABEL_WIDTH,
                        y - 10,
                        width,
                        colour,
                        x + LABEL_WIDTH + width + 4,
                        y,
                        Double.isNaN(seconds) ? "fails" : String.format(Locale.ROOT, "%.2f", seconds)));
            }
        }
        return svg.append("</svg>\n").toString();
    }
}
