package app.coffer.cli;

import app.coffer.failure.CofferException;
import app.coffer.json.JsonObject;
import app.coffer.tasks.JobEvent;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** How {@code import}, {@code export} and {@code reverse copy} show their work. */
final class CopyReport {
    @Option(names = "--dry-run", description = "Only print what would be copied.")
    boolean dryRun;

    @Option(names = "--quiet", description = "Leave out the progress and the summary, as for cron.")
    boolean quiet;

    private final List<String> planned = new ArrayList<>();
    private final List<JsonObject> skipped = new ArrayList<>();

    ProgressBar bar(Context context) {
        return new ProgressBar(context.terminal(), !dryRun && !quiet);
    }

    void show(Context context, JobEvent event, ProgressBar bar) throws CofferException {
        switch (event) {
            case JobEvent.Progress progress -> bar.show(progress);
            case JobEvent.Planned(var path) when context.json() -> planned.add(path);
            case JobEvent.Planned(var path) -> context.terminal().result(path);
            case JobEvent.Problem(var path, var why) ->
                skipped.add(new JsonObject().put("path", path).put("why", why));
            default -> {}
        }
    }

    void sumUp(Context context, JsonObject counts, String summary) throws CofferException {
        if (context.json()) {
            context.terminal().json(counts.put("skipped", skipped).putOrRemove("planned", dryRun ? planned : null));
        } else if (!quiet) {
            context.terminal().flush();
            context.terminal().say(summary);
        }
    }
}
