package app.coffer.cli;

import app.coffer.failure.CofferException;
import app.coffer.json.JsonObject;
import app.coffer.tasks.Job;
import app.coffer.tasks.JobEvent;
import java.util.ArrayList;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "locate",
        description = "Print where a file or folder lies as ciphertext, as for finding it in a sync service's history.",
        footer = "%nExample: coffer locate Taxes 2026/return.pdf")
final class LocateCommand implements Subcommand {
    @Mixin
    JobOptions job = new JobOptions();

    @Parameters(index = "1", paramLabel = "PATH", description = "A path in the vault.")
    String path = "";

    @Option(names = "-R", description = "Also everything below it.")
    boolean recursive;

    @Override
    public int run(Context context) throws CofferException {
        return print(context, job, new Job.Locate(Subcommand.treePath(path), recursive), false);
    }

    /** Prints one of each pair of paths, or both as JSON. */
    static int print(Context context, JobOptions options, Job job, boolean cleartext) throws CofferException {
        var folder = options.vault.find(context).path();
        var pairs = new ArrayList<JsonObject>();
        options.run(context, job, event -> {
            if (event instanceof JobEvent.Located(var path, var storedPath)) {
                var stored = folder.resolve(storedPath).toString();
                if (context.json()) {
                    pairs.add(new JsonObject().put("path", path).put("ciphertextPath", stored));
                } else {
                    context.terminal().result(cleartext ? path : stored);
                }
            }
        });
        if (context.json()) {
            context.terminal().json(pairs);
        }
        return 0;
    }
}
