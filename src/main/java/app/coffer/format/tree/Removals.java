package app.coffer.format.tree;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.Name;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;

/** Removes entries: the pointer first, and a folder's content folder last. */
record Removals(Ciphertext disk, ContentFolders contents, Lookups lookups, Nodes nodes, SharedFolders shared) {

    /** An entry that may go, with the content folders that go with it. */
    record Victim(Lookups.Found found, List<String> contentFolders, boolean lastName) {}

    void remove(FolderNode folder, Name name, Runnable whenGone) throws FsException {
        shared.requireMayLeave(folder, null);
        try (var _ = FolderLock.toChange(folder)) {
            var found = lookups.require(folder, name);
            if (found.node().kind() == Kind.FOLDER) {
                throw new FsException(Errno.IS_A_FOLDER);
            }
            remove(check(found), whenGone);
        }
    }

    /** For a repair: removes the entry of a folder whose ID cannot be read, even if a sync may still bring it. */
    void removeUnreadableFolder(FolderNode parent, Name name) throws FsException {
        try (var _ = FolderLock.toChange(parent)) {
            var found = lookups.require(parent, name);
            if (found.folder() != null || found.node().kind() != Kind.FOLDER) {
                throw new FsException(Errno.STALE);
            }
            remove(new Victim(found, List.of(), true), () -> {});
            nodes.survey().outdate();
        }
    }

    void removeFolder(FolderNode parent, Name name) throws FsException {
        nodes.survey().fresh();
        shared.requireMayLeave(parent, null);
        // Which folder has to be locked is known only once it has been looked up.
        FolderNode expected = null;
        while (true) {
            try (var _ = FolderLock.toChange(parent, expected)) {
                var found = lookups.require(parent, name);
                if (found.node().kind() != Kind.FOLDER) {
                    throw new FsException(Errno.NOT_A_FOLDER);
                }
                if (Objects.equals(found.folder(), expected)) {
                    remove(check(found), () -> {});
                    return;
                }
                expected = found.folder();
            }
        }
    }

    private void remove(Victim victim, Runnable whenGone) throws FsException {
        nodes.notes().intend(victim.found.place());
        // Many editors save by moving the old version aside, and deleting it then.
        if (victim.found.node() instanceof LeafNode leaf && nodes.notes().isNoted(leaf)) {
            new StoredHoldings(disk, lookups).beforeReplacing(victim.found, nodes.notes());
        }
        removeDuplicatesOf(victim.found);
        StoredEntries.remove(victim.found.entryFile(), disk);
        finish(victim, whenGone);
    }

    /** Fails if the entry is a folder that holds something. One of two entries for the same folder may always go. */
    Victim check(Lookups.Found found) throws FsException {
        var folder = found.folder();
        if (folder == null
                && found.node().kind() == Kind.FOLDER
                && (found.entryFile().isPlaceholder() || found.stat().size() == 0)) {
            throw ContentFolders.mayNotBeEmpty();
        }
        if (folder == null) {
            return new Victim(found, List.of(), found.stat().links() <= 1);
        }
        if (shared.hasOtherEntry(folder, found.place())) {
            return new Victim(found, List.of(), false);
        }
        var graph = nodes.survey().known();
        if (!graph.standInsIn(folder).isEmpty()) {
            throw new FsException(Errno.NOT_EMPTY);
        }
        removeLoopsIfAlone(folder, graph);
        return new Victim(found, contents.requireEmpty(folder, graph.needsNoContents(folder)), true);
    }

    /** A folder that looks empty can be removed. What the hidden entries lead to shows elsewhere. */
    private void removeLoopsIfAlone(FolderNode folder, FolderGraph graph) throws FsException {
        for (var loop : graph.loops()) {
            if (ContentIndex.regularPath(loop.entryFile().content()).equals(folder.content())
                    && graph.isLoop(disk, loop.entryFile())
                    && lookups.list(folder).items().isEmpty()) {
                StoredEntries.remove(loop.entryFile(), disk);
            }
        }
    }

    /** For when the victim's entry file is gone. */
    void finish(Victim victim, Runnable whenGone) {
        nodes.removed(victim.found, victim.lastName);
        if (victim.lastName) {
            disk.journal().undoLog().deleted(victim.found.stat().identity());
        }
        whenGone.run();
        nodes.notes().removed(victim.found);
        victim.contentFolders.forEach(contents::removeIfUnused);
    }

    /** Copies of a {@code dir.c9r} with the same ID do not show, and must not appear once the original has left. */
    void removeDuplicatesOf(Lookups.Found found) throws FsException {
        var folder = found.folder();
        if (folder == null) {
            return;
        }
        var candidates = new HashSet<>(found.place().parent().duplicates());
        try (var node = disk.folderOf(found.entryFile())) {
            for (var child : node.list()) {
                if (EntryFile.kindOfInner(child.name()) == Kind.FOLDER) {
                    candidates.add(found.entryFile().withFile(child.name()));
                }
            }
        }
        for (var candidate : candidates) {
            if (!candidate.equals(found.entryFile()) && disk.holdsId(candidate, folder.directoryId())) {
                StoredEntries.remove(candidate, disk);
            }
        }
    }
}
