<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>{{ branding.name|slice:':16' }}</ShortName>
  <Description>{% translate "Search the words in old documents" %}</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Url type="text/html" method="get" template="{{ base }}?s={searchTerms}"/>
  <Url type="application/opensearchdescription+xml" rel="self" template="{{ base }}opensearch.xml"/>
</OpenSearchDescription>
