Verbena is under the Apache License 2.0, which is in the file LICENSE.

The folders lib and tools also hold these libraries, unchanged. Each belongs to its authors and is
under its own licence. The notices that they ship with are in their jars, under META-INF.
<#list dependencyMap as entry>
<#assign library = entry.getKey()/>

${library.name} ${library.version} (${library.groupId}:${library.artifactId})
<#if library.url??>
  ${library.url}
</#if>
<#list library.licenses as licence>
  ${licence.name}<#if licence.url??>: ${licence.url}</#if>
</#list>
</#list>
