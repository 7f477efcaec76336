package main

import "slices"

// row is one line of the table. A row without a target is measured on Joey alone.
type row struct {
	name    string
	unit    unit
	target  *target
	measure measure
}

// rows are the table. Most new ones need only a probe, given to timed.
var rows = slices.Concat(coreRows, workspaceRows, snapshotsRows, shellRows, pythonRows, gitRows, projectsRows,
	recallRows, embeddingRows, memoryRows, knowledgeRows, skillsRows, exportRows, backupRows)

var coreRows = []row{
	{`Request for "hello", default settings`, inBytes, atMost(6000, "≤ 6,000 B, every tool reachable"), each(helloSize)},
	{"Request prefix from turn to turn", inWords, claim("stable"), rested(func(r *rest) figure { return r.prefix })},
	{"Model calls in an idle minute", inCount, claim("none"), rested(func(r *rest) figure { return r.modelCalls })},
	{"Context switches in an idle minute, all threads", inCount, atMost(60, "≤ 60"), rested(func(r *rest) figure { return r.switches })},
	{"Resident memory, 10 s after start", inMiB, atMost(27<<20, "≤ 27 MiB"), rested(func(r *rest) figure { return r.fresh })},
	{"Resident memory after 200 turns, idle again", inMiB, atMost(30<<20, "≤ 30 MiB"), rested(func(r *rest) figure { return r.used })},
	{"Installed size", inMB, atMost(32e6, "≤ 32 MB"), each(installedSize)},
	{"Start to healthy, existing data", inMillis, ofPeer(1, "≤ 1×"), timed(starts, shortGap, restart)},
	{"Plain turn, message to end", inMillis, ofPeer(1./2, "≤ ½"), timed(samples, plainGap, plainTurns)},
	{"Turn with five 1 KiB file reads in sequence", inMillis, ofPeer(1./3, "≤ ⅓"), timed(samples, readGap, readingTurns)},
	{"Plain turn with 1,000 messages in context", inMillis, ofPeer(1./4, "≤ ¼"), timed(samples, plainGap, longTurns)},
	{"Plain turn in a conversation of 100,000 messages, over one of 10", inTimes, atMost(1.5, "≤ 1.5×"), flatTurns},
	{"Bytes written to disk in the five-read turn", inKB, ofPeer(1, "≤ 1×"), each(diskBytes)},
	{"JavaScript for the first screen, gzipped", inKB, atMost(66e3, "≤ 66 KB"), each(firstScreen)},
	{"SIGKILL mid-turn", inWords, claim(nothingLost), each(killMidTurn)},
	{"Asks before shell or write, by default", inWords, claim("yes"), each(asksFirst)},

	{"`POST /api/tools/file_read`, 1 KiB file", inMillis, nil, timed(samples, shortGap, readFile(1<<10, firstPage))},
	{"`POST /api/tools/file_read`, 10 MB file, first page", inMillis, nil, timed(samples, shortGap, readFile(10e6, firstPage))},
	{"`POST /api/tools/file_read`, 10 MB file, last 1 KiB", inMillis, nil, timed(samples, shortGap, readFile(10e6, 10e6-1<<10))},
	{"Turn with a card, its approval and a synced file write", inMillis, nil, timed(samples, shortGap, approvedWrite)},
	{"`joey ask hello`, from start to exit", inMillis, nil, timed(samples, shortGap, askCommand)},
	{"Opening a 1,000-message conversation, newest page", inMillis, nil, timed(samples, shortGap, openLong(100))},
	{"Opening a 1,000-message conversation, all of it", inMillis, nil, timed(samples, shortGap, openLong(longHistory))},
	{"Plain turn with 1,000 messages, after eight other conversations", inMillis, nil, timed(samples, shortGap, coldTurns)},
	{"First turn of a conversation, empty database", inMillis, nil, timed(samples, shortGap, firstTurns(0))},
	{"First turn of a conversation, 60,000 messages stored", inMillis, nil, timed(samples, shortGap, firstTurns(60_000))},
	{"`GET /api/search`, 100 messages stored", inMillis, nil, timed(samples, shortGap, searchAmong(100))},
	{"`GET /api/search`, 60,000 messages stored", inMillis, nil, timed(samples, shortGap, searchAmong(60_000))},
	{"`GET /api/cost`, 10 model calls", inMillis, nil, timed(samples, shortGap, billOf(10))},
	{"`GET /api/cost`, 20,000 model calls in 2,000 conversations", inMillis, nil, timed(samples, shortGap, billOf(20_000))},
	{"Saving a 1,000-message conversation as Markdown", inMillis, nil, timed(samples, shortGap, exportLong)},

	{"Request for a message that points to three families of tools", inBytes, nil, each(busyRequestSize)},
	{"`POST /api/tools/android_battery`, through a child process", inMillis, nil, timed(samples, shortGap, battery)},
	{"The same while three other phone commands hang", inMillis, nil, timed(samples, shortGap, batteryAmongHangs)},
	{"`POST /api/tools/sms_list`, 10 texts with a code each", inMillis, nil, timed(samples, shortGap, listTexts(10))},
	{"`POST /api/tools/sms_list`, 200 texts with a code each", inMillis, nil, timed(samples, shortGap, listTexts(200))},
	{"Turn that texts one of 50 contacts by name, with its card", inMillis, nil, timed(samples, shortGap, textByName(50))},
	{"Turn that texts one of 5,000 contacts by name, with its card", inMillis, nil, timed(samples, shortGap, textByName(5000))},
	{"Turn whose card goes to the shade and is allowed by `joey tap`", inMillis, nil, timed(samples, shortGap, tappedWrite)},
	{"`joey doctor` on the simulated phone", inMillis, nil, timed(starts, shortGap, doctorCommand)},
}
