package memory_test

import (
	"strings"
	"testing"

	"joey/internal/fault/faulttest"
	"joey/internal/memory"
)

// The memories and messages here are model-written, and model-labelled.
const everydayMemories = `The boiler was serviced on 3 March and needs a new valve next time
The bike lock opens with 4821
Mum's birthday is on 14 June; she likes white tulips
Sister is vegetarian and cannot eat sesame
The guest wifi password is on the back of the router
Car insurance renews every October and costs 412 a year
Dentist said to come back in six months for a check of the left molar
Rent is 950 a month, due on the first working day
The spare key is with the neighbour at number 12
Prefers an aisle seat on long flights
Passport expires in August 2029
Takes 50 mcg of thyroxine every morning before food
The plumber charges 60 an hour and does not work on Fridays
Bins go out on Tuesday night, recycling every second week
The cat gets half a tin twice a day, and the vet is on Mill Road
Found that the 7:42 train is the only direct one to the office
The printer takes cartridge 305XL
Wants to read more history books this year
Shoe size is 42, or 43 for running shoes
The best pizza in town is at the place by the old bridge
The school play is on 12 December at six in the evening
The tax return needs the form from the bank, which comes in February
Python scripts should use four spaces and type hints
The gym is closed on public holidays
Made good bread with 500 g flour, 350 g water and a long cold rise
妈妈的生日是六月十四日，她喜欢白色的郁金香
家里的门锁密码是八八二六
我对花生过敏，不能吃坚果
每个月五号要交房租三千二百元
车停在地下二层的一百零八号车位
女儿每周三下午四点上钢琴课
公司的报销要在月底之前提交发票
医生说血压药每天早上吃一片
楼下的快递柜晚上十点以后不能用
喜欢喝不加糖的拿铁咖啡
护照放在书房第二个抽屉里
上次去杭州住的酒店离西湖很近，感觉不错
空调滤网三个月清洗一次
爸爸不喜欢吃辣的菜
健身房的会员卡明年三月到期`

func TestWhatRidesWithEverydayMessages(t *testing.T) {
	r := newRig(t)
	for line := range strings.Lines(everydayMemories) {
		r.add(memory.Draft{Text: line})
	}
	reminders := func(message string) memory.Brief {
		brief, err := r.Reminders(r.ctx, "", message, memory.ReminderBytes, memory.Brief{}, unknown)
		faulttest.OK(t, err)
		return brief
	}
	extra := 0
	for _, row := range [][2]string{
		{"what's the code for my bike?", "4821"},
		{"I need a present for Mum, any ideas?", "tulips"},
		{"My sister is coming over for dinner on Saturday, can you suggest something quick and cheap that I could cook?", "sesame"},
		{"Book me a flight to Lisbon for the second week of May", "aisle"},
		{"The kitchen tap is dripping again, text the plumber and ask if he can come tomorrow", "60 an hour"},
		{"I'm locked out! Who has a key?", "neighbour"},
		{"order ink for the printer", "305XL"},
		{"write a python script that renames my photos by date", "type hints"},
		{"Is my passport still good for a trip to Japan?", "2029"},
		{"when do the bins go out", "Tuesday"},
		{"给妈妈买什么礼物好？", "郁金香"},
		{"我的车停哪了", "车位"},
		{"这个月房租多少钱", "三千二百"},
		{"下周要出国，帮我想想护照在哪里，还要准备些什么东西", "抽屉"},
		{"周末请爸爸出去吃饭，推荐一家餐厅", "辣"},
		{"帮我点一杯咖啡", "拿铁"},
		{"这个饼干里有花生，我能吃吗", "过敏"},
		{"车在哪", "车位"},
		{"该吃药了吗", "血压药"},
	} {
		brief := reminders(row[0])
		if extra += len(brief.IDs) - 1; !strings.Contains(brief.Text, row[1]) {
			t.Errorf("%q came without %q: %s", row[0], row[1], brief.Text)
		}
	}
	needless := 0
	for _, message := range []string{
		"hello", "thanks, that's good", "good morning", "What time is it?", "Turn on the torch", "Set an alarm for 7", "Tell me a joke",
		"How much battery is left?", "What is the capital of Peru?", "Explain how vaccines work", "Write a haiku about autumn", "I had a long day today",
		"Read my new texts", "Take a photo with the back camera", "What's the weather like this week?", "Make it shorter", "ok, go on", "What is 12 times 60?",
		"你好", "谢谢你", "现在几点了", "打开手电筒", "今天天气怎么样", "讲个笑话吧", "帮我写一首关于秋天的诗", "还有多少电", "把音量调小一点", "明天早上七点叫我起床", "这句话用英语怎么说", "不用了，下次再说",
	} {
		needless += len(reminders(message).IDs)
	}
	if extra > 5 || needless > 10 {
		t.Errorf("%d came beside the right one, and %d with messages that need none", extra, needless)
	}
}

func TestThePromptsOwnLinesCrowdOutNoMatch(t *testing.T) {
	r := newRig(t)
	older := r.add(memory.Draft{Text: "The tea shop is shut on Mondays"})
	for _, kind := range []string{"green", "black", "mint", "iced"} {
		r.add(memory.Draft{Text: "Drinks " + kind + " tea", Note: memory.User})
	}
	profile, err := r.Profile(r.ctx, memory.ProfileBytes, notAdded)
	faulttest.OK(t, err)
	if brief, err := r.Reminders(r.ctx, "", "Where to drink tea?", memory.ReminderBytes, profile, unknown); len(brief.IDs) != 1 || brief.IDs[0] != older.ID {
		t.Errorf("got %+v, %v", brief, err)
	}
}
