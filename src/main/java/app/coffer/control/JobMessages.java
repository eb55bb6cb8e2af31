package app.coffer.control;

import app.coffer.failure.FsException;
import app.coffer.fs.Notice;
import app.coffer.fs.TreePath;
import app.coffer.json.JsonException;
import app.coffer.json.JsonObject;
import app.coffer.storage.Kind;
import app.coffer.tasks.Flaw;
import app.coffer.tasks.Job;
import app.coffer.tasks.JobEvent;
import java.util.ArrayList;
import java.util.List;

/** Jobs, their events and notices, as messages. */
public final class JobMessages {
    private JobMessages() {}

    public static Message of(Job job) {
        var fields = switch (job) {
            case Job.Ls ls ->
                named("job", "ls").put("path", ls.path().toString()).put("recursive", ls.recursive());
            case Job.Cat cat -> named("job", "cat").put("path", cat.path().toString());
            case Job.Check check ->
                named("job", "check")
                        .put("quick", check.quick())
                        .put("repair", check.repair())
                        .put("measure", check.measure())
                        .put("download", check.download());
            case Job.OnTrash onTrash -> TrashMessages.write(onTrash, named("job", "trash"));
            case Job.Conflicts _ -> named("job", "conflicts");
            case Job.Locate locate ->
                named("job", "locate").put("path", locate.path().toString()).put("recursive", locate.recursive());
            case Job.Which which -> named("job", "which").put("storedPath", which.storedPath());
            case Job.Decrypt decrypt -> named("job", "decrypt").put("file", decrypt.file());
            case Job.Import copy ->
                withOptions(named("job", "import"), copy.options())
                        .put("path", copy.to().toString())
                        .put(
                                "sources",
                                copy.sources().stream().map(JobMessages::toJson).toList());
            case Job.Export copy ->
                withOptions(named("job", "export"), copy.options())
                        .put("path", copy.from().toString())
                        .put("destination", copy.destination());
        };
        return new Message(Message.Type.JOB, fields);
    }

    public static Job job(Message message) throws JsonException {
        var json = message.fields();
        return switch (json.text("job")) {
            case "ls" -> new Job.Ls(path(json, "path"), json.flag("recursive"));
            case "cat" -> new Job.Cat(path(json, "path"));
            case "check" ->
                new Job.Check(json.flag("quick"), json.flag("repair"), json.flag("measure"), json.flag("download"));
            case "trash" -> TrashMessages.job(json);
            case "conflicts" -> new Job.Conflicts();
            case "locate" -> new Job.Locate(path(json, "path"), json.flag("recursive"));
            case "which" -> new Job.Which(json.text("storedPath"));
            case "decrypt" -> new Job.Decrypt(json.path("file"));
            case "import" -> new Job.Import(sources(json), path(json, "path"), options(json));
            case "export" -> new Job.Export(path(json, "path"), json.path("destination"), options(json));
            default -> throw unknownJob();
        };
    }

    private static JsonObject toJson(Job.Source source) {
        return new JsonObject().put("path", source.path()).put("contentsOnly", source.contentsOnly());
    }

    private static List<Job.Source> sources(JsonObject json) throws JsonException {
        var sources = new ArrayList<Job.Source>();
        for (var source : json.list("sources", JsonObject.class)) {
            sources.add(new Job.Source(source.path("path"), source.flag("contentsOnly")));
        }
        return sources;
    }

    private static JsonObject withOptions(JsonObject json, Job.CopyOptions options) {
        return json.put("update", options.update())
                .put("verify", options.verify())
                .put("dryRun", options.dryRun())
                .put("measure", options.measure())
                .put("salvage", options.salvage());
    }

    private static Job.CopyOptions options(JsonObject json) throws JsonException {
        return new Job.CopyOptions(
                json.flag("update"),
                json.flag("verify"),
                json.flag("dryRun"),
                json.flag("measure"),
                json.flag("salvage"));
    }

    public static Message of(JobEvent event) {
        var fields = switch (event) {
            case JobEvent.Listed listed ->
                named("event", "listed")
                        .put("path", listed.path())
                        .put("kind", listed.kind())
                        .put("size", listed.size())
                        .put("mode", listed.mode())
                        .put("modified", listed.modified().toString())
                        .put("target", listed.target());
            case JobEvent.Data _ -> named("event", "data");
            case JobEvent.Progress progress ->
                named("event", "progress")
                        .put("files", progress.files())
                        .put("totalFiles", progress.totalFiles())
                        .put("bytes", progress.bytes())
                        .put("totalBytes", progress.totalBytes())
                        .put("unchanged", progress.unchanged());
            case JobEvent.Conflict conflict ->
                named("event", "conflict")
                        .put("path", conflict.path())
                        .put("copy", conflict.copy())
                        .put("sameFolder", conflict.sameFolder());
            case JobEvent.Located located ->
                named("event", "located").put("path", located.path()).put("storedPath", located.storedPath());
            case JobEvent.Finding finding ->
                named("event", "finding")
                        .put("flaw", finding.flaw())
                        .put("path", finding.path())
                        .put("storedPath", finding.storedPath())
                        .put("repaired", finding.repaired());
            case JobEvent.OfTrash news -> TrashMessages.write(news, named("event", "trash"));
            case JobEvent.BackedUp done ->
                named("event", "backedUp")
                        .put("copied", done.copied())
                        .put("unchanged", done.unchanged())
                        .put("bytes", done.bytes())
                        .put("deleted", done.deleted());
            case JobEvent.Remark remark -> named("event", "remark").put("text", remark.text());
            case JobEvent.Planned planned -> named("event", "planned").put("path", planned.path());
            case JobEvent.Problem problem ->
                named("event", "problem").put("path", problem.path()).put("why", problem.why());
        };
        return event instanceof JobEvent.Data data
                ? new Message(Message.Type.EVENT, fields, data.bytes())
                : new Message(Message.Type.EVENT, fields);
    }

    public static JobEvent event(Message message) throws JsonException {
        var json = message.fields();
        return switch (json.text("event")) {
            case "listed" ->
                new JobEvent.Listed(
                        json.text("path"),
                        json.constant("kind", Kind.class),
                        json.number("size"),
                        (int) json.number("mode"),
                        json.instant("modified"),
                        json.textOrNull("target"));
            case "data" -> new JobEvent.Data(message.bytes());
            case "progress" ->
                new JobEvent.Progress(
                        json.number("files"),
                        json.number("totalFiles"),
                        json.number("bytes"),
                        json.number("totalBytes"),
                        json.number("unchanged"));
            case "conflict" -> new JobEvent.Conflict(json.text("path"), json.text("copy"), json.flag("sameFolder"));
            case "located" -> new JobEvent.Located(json.text("path"), json.text("storedPath"));
            case "finding" ->
                new JobEvent.Finding(
                        json.constant("flaw", Flaw.class),
                        json.textOrNull("path"),
                        json.textOrNull("storedPath"),
                        json.flag("repaired"));
            case "trash" -> TrashMessages.event(json);
            case "backedUp" ->
                new JobEvent.BackedUp(
                        json.number("copied"), json.number("unchanged"), json.number("bytes"), json.number("deleted"));
            case "remark" -> new JobEvent.Remark(json.text("text"));
            case "planned" -> new JobEvent.Planned(json.text("path"));
            case "problem" -> new JobEvent.Problem(json.text("path"), json.text("why"));
            default -> throw unknownEvent();
        };
    }

    static JsonObject toJson(Notice notice) {
        return new JsonObject()
                .put("type", notice.type())
                .put("path", notice.path().toString())
                .put("other", notice.other() == null ? null : notice.other().toString())
                .put("storedPath", notice.storedPath());
    }

    static Notice notice(JsonObject json) throws JsonException {
        return new Notice(
                json.constant("type", Notice.Type.class),
                path(json, "path"),
                json.has("other") ? path(json, "other") : null,
                json.text("storedPath"));
    }

    private static JsonObject named(String field, String name) {
        return new JsonObject().put(field, name);
    }

    static TreePath path(JsonObject json, String field) throws JsonException {
        try {
            return TreePath.parse(json.text(field));
        } catch (FsException _) {
            throw new JsonException("\"" + field + "\" is not a path in a vault");
        }
    }

    static JsonException unknownJob() {
        return new JsonException("this daemon is older than the command; lock and unlock the vault");
    }

    static JsonException unknownEvent() {
        return new JsonException("the daemon is newer than this command");
    }
}
