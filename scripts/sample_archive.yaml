# What sample_archive.py composes its records from. A language model wrote all of it.
# A trouble has its usual hours of downtime, and its causes, each with the action that fixes it.
# The planted findings name a trouble by its key, and take its first cause.

en:
  file: archive.csv
  columns: [id, date, site, text, downtime hours]
  sites: [Harrowmere, Durrowgate, Fennow Vale, Aldenwick, Korrin Bay, Tessel Brook]
  between_sentences: " "
  troubles:
    seal:
      phrase: mechanical seal leaked
      hours: 4
      causes:
        flush line was blocked: cleaned the flush line
        seal face was cracked: replaced the seal
    inverter:
      phrase: inverter tripped
      hours: 2
      causes:
        cooling fan had failed: replaced the cooling fan
        motor cable was damaged: replaced the cable
    gearbox:
      phrase: gearbox seized
      hours: 40
      causes:
        oil pump had failed: replaced the oil pump
        oil strainer was blocked: cleaned the strainer
    pump:
      phrase: feed pump tripped
      hours: 3
      causes:
        suction strainer was blocked: cleaned the strainer
        pressure switch had failed: replaced the switch
    conveyor:
      phrase: conveyor stopped
      hours: 1
      causes:
        drive chain had broken: replaced the chain
        limit switch was stuck: replaced the switch
        terminal was loose: tightened the terminal
    belt:
      phrase: drive belt slipped
      hours: 1
      causes:
        tensioner was stuck: freed the tensioner
        pulley was worn: replaced the pulley
    bearing:
      phrase: fan bearing overheated
      hours: 5
      causes:
        grease line was crushed: replaced the grease line
        coupling was misaligned: realigned the coupling
    valve:
      phrase: control valve jammed
      hours: 2
      causes:
        air line was leaking: repaired the air line
        positioner had failed: replaced the positioner
    tank:
      phrase: tank overflowed
      hours: 3
      causes:
        impulse line was plugged: flushed the line
        float switch was stuck: replaced the switch
    compressor:
      phrase: compressor shut down
      hours: 4
      causes:
        oil cooler was fouled: cleaned the cooler
        air filter was blocked: replaced the filter
    boiler:
      phrase: burner failed to start
      hours: 3
      causes:
        igniter was cracked: replaced the igniter
        fuse had blown: replaced the fuse
    flange:
      phrase: steam flange leaked
      hours: 2
      causes:
        gasket had split: replaced the gasket
        bolts were loose: tightened the bolts
  fillers:
    when: [during the night shift, soon after start-up, at full load, during the morning, just before handover, late in the afternoon]
    who: [Fitters, The crew, A mechanic, The duty technician, Contractors]
    stopgap: [reduced the load, started the standby unit, isolated the supply, stopped the line]
    absent: [cracks, corrosion, scoring, leaks]
    part: [casing, shaft, frame, pipework, motor]
  # A record has one sentence from each list. An empty one is left out.
  sentences:
    - ["The {trouble} {when}.", "The {trouble} {when}.", "The operator reported that the {trouble}.", "At {time} the {trouble}."]
    - ["", "", "The operator {stopgap} and called the workshop."]
    - ["Inspection showed that the {cause}.", "It turned out that the {cause}.", "We found that the {cause}."]
    - ["", "", "", "There was no sign of {absent} on the {part}."]
    - ["{who} {fix}.", "{who} {fix} the same day.", "{who} {fix} before the next shift."]
    - ["", "", "Nobody was hurt.", "It has run well since.", "Spares have been ordered."]

ja:
  file: archive_ja.csv
  columns: [番号, 発生日, 工場, 本文, 停止時間]
  sites: [霧ヶ浜, 灰吹台, 穂波野, 楮ヶ原, 汐凪浦, 水鳴沢]
  between_sentences: ""
  troubles:
    seal:
      phrase: メカニカルシールから漏水
      hours: 4
      causes:
        注水配管が閉塞: 注水配管を洗浄
        シール面が破損: シールを交換
    inverter:
      phrase: インバータがトリップ
      hours: 2
      causes:
        冷却ファンが故障: 冷却ファンを交換
        ケーブルが損傷: ケーブルを交換
    gearbox:
      phrase: 減速機が焼損
      hours: 40
      causes:
        給油ポンプが故障: 給油ポンプを交換
        油こし器が閉塞: こし器を清掃
    pump:
      phrase: 給水ポンプがトリップ
      hours: 3
      causes:
        ストレーナが閉塞: ストレーナを清掃
        圧力スイッチが故障: スイッチを交換
    conveyor:
      phrase: コンベヤが停止
      hours: 1
      causes:
        駆動チェーンが破断: チェーンを交換
        リミットスイッチが固着: スイッチを交換
        配線が断線: 配線を補修
    belt:
      phrase: 駆動ベルトがスリップ
      hours: 1
      causes:
        テンショナが固着: テンショナを調整
        プーリが摩耗: プーリを交換
    bearing:
      phrase: 送風機の軸受が過熱
      hours: 5
      causes:
        給脂配管が変形: 給脂配管を交換
        軸継手が偏心: 軸継手を調整
    valve:
      phrase: 調節弁が固着
      hours: 2
      causes:
        空気配管が破損: 空気配管を補修
        ポジショナが故障: ポジショナを交換
    tank:
      phrase: タンクの液位が上昇
      hours: 3
      causes:
        導圧管が閉塞: 導圧管を洗浄
        フロートが固着: フロートを交換
    compressor:
      phrase: 圧縮機が停止
      hours: 4
      causes:
        油冷却器が汚損: 冷却器を清掃
        吸気フィルタが閉塞: フィルタを交換
    boiler:
      phrase: バーナが失火
      hours: 3
      causes:
        点火電極が破損: 電極を交換
        ヒューズが溶断: ヒューズを交換
    flange:
      phrase: フランジから蒸気が噴出
      hours: 2
      causes:
        ガスケットが劣化: ガスケットを交換
        ボルトが折損: ボルトを交換
  fillers:
    when: [夜勤中に, 起動直後に, 定格運転中に, 午前中に, 引継ぎの直前に, 夕方に]
    who: [保修課, 当直班, 整備担当, 協力会社]
    stopgap: [負荷を制限, 予備機を起動, 電源を遮断, ラインを休止]
    absent: [亀裂, 腐食, 傷, 変形]
    part: [ケーシング, 主軸, 架台, 配管, モータ]
  sentences:
    - ["{when}{trouble}した。", "{when}{trouble}した。", "{trouble}したと連絡があった。", "{time}頃、{trouble}した。"]
    - ["", "", "運転員が直ちに{stopgap}した。"]
    - ["調べたところ、{cause}していた。", "現場では{cause}していた。", "{cause}していたことが原因だった。"]
    - ["", "", "", "{part}に{absent}は認められなかった。"]
    - ["{who}が{fix}した。", "当日中に{who}が{fix}した。", "翌朝、{who}が{fix}した。"]
    - ["", "", "けが人はいない。", "その後は順調である。", "予備品を手配済み。"]
