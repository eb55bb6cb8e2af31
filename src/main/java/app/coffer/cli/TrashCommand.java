package app.coffer.cli;

import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.fs.TreePath;
import app.coffer.json.JsonObject;
import app.coffer.tasks.Job;
import app.coffer.tasks.JobEvent;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "trash",
        description = "Deleted and replaced files, which a vault can keep for a while.",
        footer = "%nExample: coffer trash restore Taxes 2025/return.pdf",
        subcommands = {
            TrashCommand.Listing.class,
            TrashCommand.Restore.class,
            TrashCommand.Empty.class,
            TrashCommand.On.class,
            TrashCommand.Off.class,
            TrashCommand.Status.class
        })
final class TrashCommand implements Subcommand {
    @Override
    public int run(Context context) throws CofferException {
        throw new CofferException(
                Reason.USAGE, "Say what to do: list, restore, empty, on, off or status. See 'coffer trash --help'.");
    }

    @Command(
            name = "list",
            description = "List what the trash holds, the newest first.",
            footer = "%nExample: coffer trash list Taxes")
    static final class Listing implements Subcommand {
        private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                        "uuuu-MM-dd'T'HH:mm:ss.SSSXXX", Locale.ROOT)
                .withZone(ZoneId.systemDefault());

        @Mixin
        JobOptions job = new JobOptions();

        @Parameters(
                index = "1",
                arity = "0..1",
                paramLabel = "PATH",
                description = "Only this file, or what was in this folder.")
        String path = "";

        @Override
        public int run(Context context) throws CofferException {
            var wanted = Subcommand.treePath(path);
            var prefix = wanted.isRoot() ? "/" : wanted + "/";
            var items = new ArrayList<JobEvent.Trashed>();
            try {
                job.run(context, new Job.TrashList(), event -> {
                    if (event instanceof JobEvent.Trashed item && (item.path() + "/").startsWith(prefix)) {
                        items.add(item);
                    }
                });
            } catch (CofferException e) {
                if (!items.isEmpty()) {
                    print(context, items);
                }
                throw e;
            }
            print(context, items);
            return 0;
        }

        private void print(Context context, List<JobEvent.Trashed> items) throws CofferException {
            if (context.json()) {
                context.terminal()
                        .json(items.stream()
                                .map(item -> new JsonObject()
                                        .put("path", item.path())
                                        .put("deletedAt", item.deletedAt().toString())
                                        .put("size", item.size()))
                                .toList());
                return;
            }
            for (var item : items) {
                context.terminal()
                        .result("%s %9s  %s"
                                .formatted(TIME.format(item.deletedAt()), Amounts.size(item.size()), item.path()));
            }
            if (items.isEmpty()) {
                context.terminal()
                        .say(path.isEmpty() ? "The trash is empty." : "The trash holds nothing of that path.");
            }
        }
    }

    @Command(
            name = "restore",
            description =
                    "Bring back a file or a whole folder. Nothing is overwritten: a file whose name is taken comes back beside it.",
            footer = "%nExample: coffer trash restore Taxes 2025")
    static final class Restore implements Subcommand {
        @Mixin
        JobOptions job = new JobOptions();

        @Parameters(index = "1", paramLabel = "PATH", description = "The path that it had; / is everything.")
        String path = "";

        @Option(names = "--to", paramLabel = "PATH", description = "Give it this path instead.")
        @Nullable
        String to;

        @Option(
                names = "--deleted-at",
                paramLabel = "TIME",
                description = "Take the version of this time, as the list prints it, and not the newest.")
        @Nullable
        String deletedAt;

        @Override
        public int run(Context context) throws CofferException {
            var from = Subcommand.treePath(path);
            var target = to == null ? from : Subcommand.treePath(to);
            job.run(context, new Job.TrashRestore(from, target, until()), event -> {
                if (event instanceof JobEvent.Restored done) {
                    report(context, done, target);
                }
            });
            return 0;
        }

        private @Nullable Instant until() throws CofferException {
            try {
                return deletedAt == null
                        ? null
                        : OffsetDateTime.parse(deletedAt).toInstant();
            } catch (DateTimeException e) {
                throw new CofferException(
                        Reason.USAGE,
                        "--deleted-at takes a time as 'coffer trash list' prints it, such as 2026-01-31T09:30:00.000Z.",
                        e);
            }
        }

        private static void report(Context context, JobEvent.Restored done, TreePath wanted) throws CofferException {
            var terminal = context.terminal();
            terminal.say("Restored " + Amounts.files(done.files())
                    + (done.path().equals(wanted.toString())
                            ? "."
                            : " under another name, since " + wanted + " exists."));
            if (done.left() > 0) {
                terminal.say("Left in the trash, because the name is taken or the deletion was an earlier one: "
                        + Amounts.files(done.left()) + ". Name one to restore it.");
            }
            if (context.json()) {
                terminal.json(new JsonObject()
                        .put("path", done.path())
                        .put("restored", done.files())
                        .put("left", done.left()));
            } else {
                terminal.result(done.path());
            }
        }
    }

    @Command(
            name = "empty",
            description = "Delete everything in the trash for good.",
            footer = "%nExample: coffer trash empty Taxes")
    static final class Empty implements Subcommand {
        @Mixin
        JobOptions job = new JobOptions();

        private long files;
        private long bytes;

        @Override
        public int run(Context context) throws CofferException {
            job.run(context, new Job.TrashEmpty(), event -> {
                if (event instanceof JobEvent.Progress progress) {
                    files = progress.files();
                    bytes = progress.bytes();
                    if (context.terminal().canShowProgress()) {
                        context.terminal().progress("Deleting: " + Amounts.files(files));
                    }
                }
            });
            context.terminal().say("Deleted " + Amounts.files(files) + " (" + Amounts.size(bytes) + ") for good.");
            if (context.json()) {
                context.terminal().json(new JsonObject().put("deleted", files).put("bytes", bytes));
            }
            return 0;
        }
    }

    @Command(
            name = "on",
            description = "Keep deleted and replaced files from now on, on every machine, and set the limits.",
            footer = "%nExample: coffer trash on Taxes --keep 90d --size 2G")
    static final class On implements Subcommand {
        @Mixin
        JobOptions job = new JobOptions();

        @Option(
                names = "--keep",
                paramLabel = "DURATION",
                converter = Durations.class,
                description = "For how long (at first: 30d).")
        @Nullable
        Duration age;

        @Option(
                names = "--size",
                paramLabel = "SIZE",
                converter = Amounts.class,
                description = "How much at most (at first: 10G).")
        @Nullable
        Long bytes;

        @Override
        public int run(Context context) throws CofferException {
            if ((age != null && age.isZero()) || (bytes != null && bytes == 0)) {
                throw new CofferException(
                        Reason.USAGE, "A limit of 0 would keep nothing. Give a larger one, or use 'coffer trash off'.");
            }
            return setUp(context, job, new Job.TrashSetup(true, age, bytes));
        }
    }

    @Command(
            name = "off",
            description = "Delete for good from now on. What the trash holds stays until it is too old.",
            footer = "%nExample: coffer trash off Taxes")
    static final class Off implements Subcommand {
        @Mixin
        JobOptions job = new JobOptions();

        @Override
        public int run(Context context) throws CofferException {
            return setUp(context, job, new Job.TrashSetup(false, null, null));
        }
    }

    @Command(
            name = "status",
            description = "Show whether the trash is on, and its limits.",
            footer = "%nExample: coffer trash status Taxes")
    static final class Status implements Subcommand {
        @Mixin
        JobOptions job = new JobOptions();

        @Override
        public int run(Context context) throws CofferException {
            return setUp(context, job, Job.TrashSetup.ASK);
        }
    }

    private static int setUp(Context context, JobOptions job, Job.TrashSetup setup) throws CofferException {
        job.run(context, setup, event -> {
            if (event instanceof JobEvent.TrashState(var settings, var keeping)) {
                if (keeping != settings.on()) {
                    context.terminal()
                            .say("Until the vault is locked, " + (keeping ? "--trash" : "--no-trash")
                                    + " overrides this.");
                }
                if (context.json()) {
                    context.terminal()
                            .json(new JsonObject()
                                    .put("on", settings.on())
                                    .put("keepSeconds", settings.age().toSeconds())
                                    .put("size", settings.bytes()));
                } else {
                    context.terminal()
                            .table(List.of(
                                    List.of("trash", settings.on() ? "on" : "off"),
                                    List.of("keep", words(settings.age())),
                                    List.of("size", Amounts.size(settings.bytes()))));
                }
            }
        });
        return 0;
    }

    private static String words(Duration age) {
        var rest = age.minusDays(age.toDays());
        return (age.toDays() > 0 ? age.toDays() + "d" : "")
                + (rest.isZero() ? "" : rest.toString().substring(2).toLowerCase(Locale.ROOT));
    }
}
