export const memory = {
  // The Hub.
  "What it knows": "它知道什么",
  "Looking after it": "日常维护",
  Memory: "记忆",
  "Memories, your profile and today's log": "记忆、你的档案和今日记录",
  Knowledge: "知识库",
  "Documents that it can search": "它可以检索的文档",
  Skills: "技能",
  "Instructions and saved scripts": "操作说明和保存的脚本",
  Backup: "备份",
  "Save everything, or bring it back": "保存全部数据，或恢复回来",
  RAM: "内存",

  // Entries.
  Memories: "记忆",
  "A memory": "一条记忆",
  "Search memories": "搜索记忆",
  "No memory matches.": "没有匹配的记忆。",
  "Nothing is remembered yet. In a chat, say “Remember that…”, or add a memory here.":
    "还没有任何记忆。可以在对话中说“记住……”，或在这里添加。",
  "Add a memory": "添加记忆",
  "What to remember": "要记住的内容",
  "Keep it in": "保存到",
  "Recalled when a message is about it.": "消息与它相关时，Joey 会想起它。",
  "A line of the profile, which Joey is given in every conversation.": "档案中的一条。每个对话都会把档案交给 Joey。",
  "Edit or move": "编辑或移动",
  "Written by you": "你写的",
  "From the daily log": "来自每日记录",
  "From a chat": "来自对话",
  "From the command line": "来自命令行",
  "From a script": "来自脚本",
  "A correction": "一条更正",
  "It corrected": "它更正了",
  "Corrected since": "后来已更正",
  "A correction has taken its place, so it is no longer recalled.": "它已被一条更正取代，不会再被想起。",
  "The remembered picture": "记住的图片",
  "The picture could not be loaded": "无法加载图片",
  "This memory has been forgotten.": "这条记忆已被删除。",
  "Delete this memory?": "删除这条记忆？",
  "It goes for good. Conversations that mention it are kept.": "删除后无法恢复。提到它的对话会保留。",
  "It goes for good. What it would have replaced is kept.": "删除后无法恢复。它原本要取代的记忆会保留。",
  "It goes for good, with its earlier forms. Conversations that mention it are kept.":
    "它和更正前的内容都会删除，无法恢复。提到它的对话会保留。",

  // What waits.
  "Waits for you": "等你确认",
  "Waiting for you": "等你确认",
  Accept: "接受",
  "Joey wrote this after reading {outside}. It rides in no prompt until you accept it.":
    "这是 Joey 读取{outside}之后写下的。你接受之前，它不会进入任何提示词。",
  "Done after reading {outside}. It rides in no prompt until you accept it.":
    "发生在读取{outside}之后。你接受之前，它不会进入任何提示词。",
  "Joey wrote it after reading {outside}, and you accepted it.": "Joey 读取{outside}之后写下，你已接受。",
  "It would replace": "它将取代",
  "It would replace the latest correction of": "它将取代这条记忆的最新更正",
  "It would join your profile, under “{note}”, for every conversation.": "它将加入档案的“{note}”，用于每个对话。",

  // The profile and the log.
  Profile: "档案",
  "Every conversation starts with as many of these lines as fit, long ones cut short. The rest are still found by recall.":
    "每个对话都会把这些内容交给 Joey，放得下多少给多少，过长的只给开头。其余的仍可通过检索找到。",
  "About you": "关于你",
  "Who you are, and how you like things done": "你是谁，喜欢怎样做事",
  Facts: "事实",
  "What stays true: places, people, devices": "长期不变的事：地点、人、设备",
  Journal: "近况",
  "What has been going on lately": "最近发生的事",
  "In the prompt": "在提示词中",
  "Found by recall": "检索时找到",
  "No lines yet.": "还没有内容。",
  "Add a line": "添加一条",
  "Add a line to “{note}”": "在“{note}”中添加一条",
  "Each new conversation is told what was done today. When the day turns, what matters becomes a memory.":
    "每个新对话都会得知今天做过什么。过了今天，重要的会成为记忆。",
  "Nothing has been done yet today.": "今天还没有做任何事。",
  "{count} times": "{count} 次",
  "Becomes a memory": "将成为记忆",
  "Delete this line?": "删除这条记录？",
  "New conversations will not be told of it. What was done stays done, and stays in the audit log.":
    "新对话不会再得知这件事。已执行的操作不会撤销，仍保留在审计日志中。",

  // Embeddings and retention.
  "How memory is kept": "记忆的检索与保留",
  Recall: "检索",
  "Found by words": "按字词检索",
  "Found by words and meaning": "按字词和含义检索",
  "Embedding: {done} of {total}": "正在生成向量：{done} / {total}",
  "Embedding has a problem": "向量嵌入出了问题",
  "Until it works, memories are still found by their words.": "恢复之前，仍可按字词找到记忆。",
  "The search runs on the phone. With an embedding model, Joey also finds what was said in other words.":
    "检索在手机上进行。设置向量嵌入模型后，换一种说法 Joey 也能找到。",
  "Your memories, your searches of them and each message that you send go to {model}.":
    "你的记忆、对记忆的搜索和你发送的每条消息都会发给 {model}。",
  "Change the model": "更换模型",
  "Finds memories by their meaning. Your memories, and each message that you send, go to this provider.":
    "按含义查找记忆。你的记忆和你发送的每条消息都会发给这个服务商。",
  "Without it, memories are found by their words, on the phone.": "不设置则在手机上按字词查找。",
  "In the background, for embeddings": "在后台生成向量",
  Retention: "保留期限",
  "Kept for good": "永久保留",
  "Kept for {days}": "保留 {days}",
  "Days to keep a memory": "记忆保留的天数",
  "For good": "永久",
  "Left empty, nothing expires. The profile always stays.": "留空则永不过期。档案始终保留。",
  "Delete old memories?": "删除旧的记忆？",
  "Delete old ones": "删除旧记忆",
  "Every memory stored before {date} is deleted for good, with its picture. From then on, each is deleted {days} after it was stored.":
    "{date}之前保存的记忆及其图片都会删除，无法恢复。此后每条记忆会在保存 {days}后删除。",
  "Your profile, documents and conversations are kept.": "你的档案、文档和对话会保留。",

  // In a chat.
  "1 memory": "1 条记忆",
  "{count} memories": "{count} 条记忆",
  "Open in Memory": "在记忆中打开",
  "Review it": "去查看",
  "It was written after reading outside text, so it rides in no prompt until you accept it.":
    "它是在读取外部文本之后写下的，你接受之前不会进入任何提示词。",
  "Lines in today's log": "今日记录",
};

/** The daemon's words. */
export const memoryDaemon = {
  tool: {
    memory_store: "保存记忆",
    memory_recall: "检索记忆",
    memory_correct: "更正记忆",
    memory_forget: "删除记忆",
    memory_summary: "查看记忆概况",
    memory_store_image: "记住图片",
    remember_fact: "加入你的档案",
  },
  field: {
    at: "时间",
    description: "描述",
    "memory_forget.memory": "记忆",
    "remember_fact.note": "类别",
  },
  value: { "note.user": "关于你", "note.fact": "事实", "note.journal": "近况" },
  code: {
    no_such_memory: "没有这条记忆，它可能已被删除。",
    memory_text_unfit: "记忆必须是 1 到 10000 个字符的纯文本。整篇文档请放进知识库。",
    memory_time_unfit: "时间的写法不对。请写成 2027-03-01，或者留空。",
    memory_superseded: "这条记忆后来已被更正。请搜索取代它的那一条。",
    embedding_refused: "向量嵌入模型没有为部分记忆生成向量。它们仍可按字词找到。",
    embedding_slow: "向量嵌入模型没有及时回应，这次只按字词查找。",
    embedding_resized: "向量嵌入模型返回的向量长度不断变化。请检查地址，或在“设置 > 模型”中另选一个。",
  },
  private: { memories: "记忆" },
};
