package app.coffer.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.tasks.Job;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = "Copy files and folders into a vault, as cp -a would.",
        footer = "%nExample: coffer import Taxes ~/Scans/2026 --verify")
final class ImportCommand implements Subcommand {
    @Mixin
    JobOptions job = new JobOptions();

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "SRC",
            description = "What to copy; FOLDER/. is its contents.")
    List<String> sources = new ArrayList<>();

    @Option(names = "--to", paramLabel = "PATH", description = "Where in the vault (default: its root).")
    String to = "";

    @Mixin
    CopyFlags flags = new CopyFlags();

    @Override
    public int run(Context context) throws CofferException {
        if (sources.contains("")) {
            throw new CofferException(
                    Reason.USAGE, "A source is empty. Name a file or a folder; . is the current one.");
        }
        var from = sources.stream().map(Job.Source::of).toList();
        var target = Subcommand.treePath(to);
        // As with cp, the same command would copy into the folder that the first one made.
        boolean mayMakeFolder = !target.isRoot()
                && from.size() == 1
                && !from.getFirst().contentsOnly()
                && Files.isDirectory(from.getFirst().path(), NOFOLLOW_LINKS);
        var caveat = mayMakeFolder
                ? " If this copy made the folder " + target + ", give "
                        + from.getFirst().path() + "/. as the source."
                : "";
        return flags.run(context, job, caveat, options -> new Job.Import(from, target, options));
    }
}
