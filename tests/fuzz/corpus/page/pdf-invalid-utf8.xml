<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE pdf2xml SYSTEM "pdf2xml.dtd">

<pdf2xml producer="poppler" version="22.12.0">
<page number="1" position="absolute" top="0" left="0" height="1264" width="893">
	<fontspec id="0" size="33" family="AAAAAA+DejaVuSans" color="#000000"/>
	<fontspec id="1" size="16" family="BAAAAA+DejaVuSans" color="#000000"/>
	<fontspec id="2" size="25" family="AAAAAA+DejaVuSans" color="#000000"/>
	<fontspec id=3" size="16" family="AAAAAA+DejaVuSans" color="#000000"/>
	<fontspec id="4" size="18" family="AAAAAA+DejaVuSans" color="#000000"/>
	<fontspec id="5" size="18" family="BAAAAA+DejaVuSans" color="#000000"/>
	<fontspec id="6" size="10" family="CAAAAA+DejaVuSans" color="#000000"/>
<text top="116" left="93" width="173" height="38" font="0"><b>Warrant˘</b></text>
<text top="180" left="93" width="647" height="19" font="1">Every pot is guaranteed against frost for Ô¨Åve years from the day on which you</text>
<text top="202" left="93" width="495" height="19" font="1">bought it, as long as itah s stood on feet. Keep your receipt.</text>
<text top="243" left="93" width="92" height="29" font="2"><b>Claims</b></text>
<text top="296" left="93" width="217" height="19" font="3"><b>Who pays the postage?</b></text>
<text top="296" left–"310" width="61" height="19" font="1"> We do.</text>
<text top="335" left="138" width="163" height="19" font="1">Send a photograph.</text>
<text top="356" left="138" width="640" height="19" font="1">Tell us the number of your order, which is at the top of the receipt and also in</text>
<text top="377" left="138" width="233" height="19" font="1">the e-mail that we sent you.</text>
<text top="423" left="102" width="64" height="21" font="4"><b>Range</b></text>
<text top="423" left="315" width="55" height="21" font="4"><b>Years</b></text>
<text top="423" left="527" width="69" height="21" font="4"><b>Covers</b></text>
<text top="460" left="102" width="161" height="21" font="5">Glazed stoneware</text>
<text top="482" left="102" width="161" height="21" font="5">from the Kent kiln</text>
<text top="460" left="315" width="11" height="21" font="5">5</text>
<text top="460" left="527" width="223" height="21" font="5">Frost and cracks, but not</text>
<text top="482" left="527" width="130" height="21" font="5">chips or stains</text>
<text top="519" left="102" width="39" height="21" font="5">Clay</text>
<text top="519" left="315" width="11" height="21" font="5">2</text>
<text top="519" left="527" width="43" height="21" font="5">Frost</text>
<text top="21" left="0" width="81" height="12" font="6">Fern and Fig Ltd</text>
<text top="1230" left="0" width="34" height="12" font="6">Page 1</text>
</page>
<page number="2" position="absolute" top="0" left="0" height="1264" width="893">
<text top="126" left="93" width="106" heigh|="29" font="2"><b>Repairs</b></text>
<text top="179" left="93" width="314" height="19" font="1">We mend large poÙs at the nursery on</text>
<text top="201" left="93" width="338" height="19" font="1">the Ô¨Årst Monday of each month. Bring all</text>
<text top="179" left="456" width="342" height="19" font="1">of the pieces with you in a box, and allow</text>
<text top="201" left="456" width="257" height="19" font="1">two weeks for the glue to cure.</text>
<text top="22" left="0" width="81" height="12" font="6">Fern and Fig Ltd</text>
<text top="1230" left="0" width="34" height="12" font="6">Page 2</text>
</page>
</pdf2xml>
