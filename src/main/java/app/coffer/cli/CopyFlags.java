package app.coffer.cli;

import app.coffer.failure.CofferException;
import app.coffer.json.JsonObject;
import app.coffer.tasks.Job;
import app.coffer.tasks.JobEvent;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code import} and {@code export} share. */
final class CopyFlags {
    @Option(names = "--update", description = "Skip files that are there already, so that a broken copy resumes.")
    boolean update;

    @Option(names = "--verify", description = "Read each copy back and compare it.")
    boolean verify;

    @Mixin
    CopyReport report = new CopyReport();

    private JobEvent.@Nullable Progress last;

    /** @param caveat follows the advice on how to resume */
    int run(Context context, JobOptions options, String caveat, Function<Job.CopyOptions, Job> job)
            throws CofferException {
        var bar = report.bar(context);
        options.resumeAdvice = report.dryRun
                ? null
                : "Each file that was copied is whole. The same command with --update goes on from here." + caveat;
        try {
            options.run(
                    context, job.apply(new Job.CopyOptions(update, verify, report.dryRun, bar.isShown())), event -> {
                        if (event instanceof JobEvent.Progress progress) {
                            last = progress;
                        }
                        report.show(context, event, bar);
                    });
        } finally {
            if (last != null) {
                report.sumUp(context, counts(last), summary(last));
            }
        }
        return 0;
    }

    private static JsonObject counts(JobEvent.Progress progress) {
        return new JsonObject()
                .put("copied", progress.files() - progress.unchanged())
                .put("unchanged", progress.unchanged())
                .put("bytes", progress.bytes());
    }

    private String summary(JobEvent.Progress progress) {
        return (report.dryRun ? "Would copy " : verify ? "Copied and verified " : "Copied ")
                + Amounts.files(progress.files() - progress.unchanged())
                + (progress.unchanged() == 0
                        ? " (" + Amounts.size(progress.bytes()) + ")."
                        : "; " + progress.unchanged() + " there already.");
    }
}
