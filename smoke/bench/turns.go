package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"syscall"
	"time"
)

const (
	// turnsPerChat keeps a short conversation short, however many turns are sampled.
	turnsPerChat = 10
	longHistory  = 1000
	readsPerTurn = 5
)

// chat is one conversation.
type chat struct {
	*daemon
	id string
	// send returns once the message is acknowledged, if the program does that.
	send  func(text string) (ending, error)
	close func()
	// decide answers a card. Without it, a card fails the turn.
	decide func() string
}

// ending waits for a turn's end and returns the reply.
type ending func() (string, error)

// turn times a message to the end of its answer. The model makes the calls first.
func (c *chat) turn(text string, calls ...call) (time.Duration, error) {
	c.lab.sleep(time.Until(c.ready))
	defer func() { c.ready = time.Now().Add(c.pace * time.Duration(len(calls)+1)) }()
	c.model.plan(calls...)
	var reply string
	took, err := stopwatch(func() error {
		end, err := c.send(text)
		if err == nil {
			reply, err = end()
		}
		return err
	})
	return took, cmp.Or(err, expect(reply == answer, "the reply was %q, not the model's", reply))
}

// chats samples turns, starting a new conversation after every few. Connecting is not timed.
func (d *daemon) chats(length int, turn func(*chat) (time.Duration, error)) sample {
	var c *chat
	taken := 0
	return func() (_ time.Duration, err error) {
		if taken%length == 0 {
			if c, err = d.open(d, ""); err != nil {
				return 0, err
			}
		}
		if taken++; taken%length == 0 {
			defer c.close()
		}
		return turn(c)
	}
}

func hello(c *chat) (time.Duration, error) { return c.turn("hello") }

func plainTurns(d *daemon) (sample, error) { return d.chats(turnsPerChat, hello), nil }

// readingTurns writes new files for each turn, so that only a real read can bring their text to the model.
func readingTurns(d *daemon) (sample, error) {
	serial := 0
	return d.chats(turnsPerChat, func(c *chat) (time.Duration, error) {
		var calls []call
		var contents []string
		for i := range readsPerTurn {
			serial++
			name, content := fmt.Sprintf("note-%d.txt", i), strings.Repeat(fmt.Sprintf("word%011d.", serial), 1<<10/16)
			if err := writeFile(d.path(name), content); err != nil {
				return 0, err
			}
			calls, contents = append(calls, d.read(name)), append(contents, content)
		}
		took, err := c.turn("read my five notes", calls...)
		for _, content := range contents {
			err = cmp.Or(err, expect(d.model.mentions(content) == 1, "a file that was read did not reach the model whole"))
		}
		return took, err
	}), nil
}

func chatOf(d *daemon, messages int) (*chat, error) {
	c, err := d.open(d, "")
	if err != nil {
		return nil, err
	}
	return c, repeat(messages/2, func() (time.Duration, error) { return hello(c) })
}

func longTurns(d *daemon) (sample, error) {
	c, err := chatOf(d, longHistory)
	return func() (time.Duration, error) {
		took, err := hello(c)
		sent := d.model.mentions(`"role":"user"`) + d.model.mentions(answer)
		return took, cmp.Or(err, expect(sent >= longHistory, "only %d messages reached the model", sent))
	}, err
}

// coldTurns uses other conversations in between, so that the long one must be read from the database.
func coldTurns(d *daemon) (sample, error) {
	const others = 8
	long, err := longTurns(d)
	return func() (time.Duration, error) {
		if err := repeat(others, d.chats(1, hello)); err != nil {
			return 0, err
		}
		return long()
	}, err
}

// exercise is a spell of ordinary use: one turn in five reads five files.
func exercise(d *daemon, turns int) error {
	reading, err := readingTurns(d)
	if err != nil {
		return err
	}
	return errors.Join(repeat(turns*4/5, d.chats(turnsPerChat, hello)), repeat(turns/5, reading))
}

func restart(d *daemon) (sample, error) {
	return func() (time.Duration, error) {
		d.stop(syscall.SIGTERM)
		return d.start()
	}, exercise(d, 50)
}
