package app.coffer.format.tree;

import static app.coffer.format.ledger.Holding.Nothing.NOTHING;

import app.coffer.api.CofferException;
import app.coffer.api.Flaw;
import app.coffer.api.FsException;
import app.coffer.api.Name;
import app.coffer.api.TreePath;
import app.coffer.format.DirectoryId;
import app.coffer.format.ledger.EntryHistory;
import app.coffer.format.ledger.Holding;
import app.coffer.format.ledger.Ledger;
import app.coffer.format.ledger.LedgerReader;
import app.coffer.format.ledger.Verdict;
import app.coffer.fs.FileTree;
import app.coffer.fs.VaultRecords;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds what a {@link Comparison} finds until it has seen every folder, since one difference can explain another. */
final class Differences {
    /** Beyond so many, differences are told as they are found, and swaps among them are not looked for. */
    private static final int MOST_HELD = 50_000;

    private static final int ADOPTED_AT_ONCE = 10_000;

    private final Ciphertext disk;
    private final Ledger ledger;
    private final ChangeNotes notes;
    private final StoredHoldings holdings;
    private final @Nullable Recorder recorder;
    private final Outcome outcome;
    private final VaultRecords.Observer observer;

    private final Set<Long> reached = new HashSet<>();
    private final Set<Long> inTrash = new HashSet<>();
    private final List<Difference> held = new ArrayList<>();
    private final List<Difference> ofMissingFolders = new ArrayList<>();
    private int adopted;

    Differences(StoredRecords.Parts parts, Outcome outcome, VaultRecords.Observer observer) {
        disk = parts.disk();
        ledger = parts.ledger();
        notes = parts.notes();
        holdings = parts.holdings();
        recorder = parts.recorder();
        this.outcome = outcome;
        this.observer = observer;
    }

    /** Returns false if the folder with this hash has been reached before. */
    boolean reach(long folder, TreePath path) {
        if (FileTree.isInTrash(path)) {
            inTrash.add(folder);
        }
        return reached.add(folder);
    }

    void finish(LedgerReader reader) throws FsException, CofferException {
        while (!ofMissingFolders.isEmpty()) {
            missingFolder(ofMissingFolders.removeLast(), reader);
        }
        for (var one : new Explanations(held).explained(reader, inTrash::contains)) {
            tell(one);
        }
    }

    Difference of(
            Flaw flaw,
            TreePath path,
            DirectoryId parent,
            @Nullable String storedPath,
            Holding holds,
            Verdict verdict,
            EntryHistory history,
            Instant changed) {
        var intents = ledger.intents();
        var expected = verdict.expected();
        boolean ownDoing = intents.isOwed(history.key().entry())
                || (holds instanceof Holding.Contents file
                        && (intents.isOwed(file.header()) || intents.mayBeOwed(file.header())))
                || intents.mayBeOwed(history.key().entry())
                || wasNamelessHere(parent, path.name())
                || intents.wasJustBeforePowerCut(changed);
        return new Difference(
                flaw,
                path,
                history.key(),
                parent,
                storedPath,
                holds,
                expected,
                history.countOf(ledger.device()),
                ownDoing,
                expected != null && history.mayBeUnderWay(expected));
    }

    private boolean wasNamelessHere(DirectoryId parent, Name name) {
        var stored = disk.names().encrypt(name.text(), parent);
        return stored.isShortened() && ledger.intents().mayBeOwed(notes.tokenOfNode(parent, stored.node()));
    }

    void add(Difference one) throws FsException, CofferException {
        if (one.expectedHolding() instanceof Holding.Folder && !(one.found() instanceof Holding.Folder)) {
            ofMissingFolders.add(one);
        } else {
            hold(one);
        }
    }

    private void hold(Difference one) throws FsException, CofferException {
        if (held.size() < MOST_HELD) {
            held.add(one);
        } else {
            tell(one);
        }
    }

    private void tell(Difference one) throws FsException, CofferException {
        if (outcome.add(one)) {
            adoptedOne();
        }
    }

    /** So that a large vault's first records do not pile up in memory. */
    void adoptedOne() throws FsException {
        if (++adopted % ADOPTED_AT_ONCE == 0 && recorder != null) {
            recorder.flush(false);
        }
    }

    /** Unless it shows elsewhere, all that it held is missing too. */
    private void missingFolder(Difference one, LedgerReader reader) throws FsException, CofferException {
        var id = ((Holding.Folder) one.expectedHolding()).id();
        long folder = ledger.hashes().folder(id);
        if (reached.contains(folder)) {
            hold(one.found() instanceof Holding.Nothing ? one.as(null) : one);
            return;
        }
        hold(one);
        reach(folder, one.path());
        for (var history = one.ownDoing() ? null : reader.firstIn(folder);
                history != null;
                history = reader.after(history.key())) {
            observer.alive();
            var verdict = history.judge(NOTHING, holdings.closerLook(null, NOTHING));
            if (verdict != null && !notes.isPending(history.key())) {
                var path =
                        one.path().resolve(Name.of(history.records().getFirst().name()));
                add(of(verdict.flaw(), path, id, null, NOTHING, verdict, history, Instant.EPOCH));
            }
        }
    }
}
